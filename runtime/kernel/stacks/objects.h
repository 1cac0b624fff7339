/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The objects that user frames lie in: mapped files, vDSOs and each process's generated code. An
 * object keeps its number and its tables for as long as anything refers to it, whatever becomes of
 * its file. A handler may count on one that it was given until it returns: see collection.c.
 */
#ifndef SPILE_KERNEL_STACKS_OBJECTS_H
#define SPILE_KERNEL_STACKS_OBJECTS_H

#include <linux/fs.h>
#include <linux/llist.h>
#include <linux/sched/signal.h>

#include "../provider.h"
#include "../../core/backtrace_store.h"
#include <spile/stack_protocol.h>

/* Stands in for any object that there is no room for. */
#define SP_UNKNOWN_OBJECT 1

#define SP_OBJECT_NAME_SIZE 48

/* By value, because inodes are reused and evicted, and files are overwritten in place. */
struct sp_identity {
	enum sp_object_kind kind;
	dev_t device;
	u64 number; /* of the inode or the address space, or the vDSO image's address */
	loff_t size;
	u32 generation, links;
	struct timespec64 modified, changed;
};

struct sp_generated_names {
	const struct sp_symbol_table *table;
	struct sp_code_windows windows;
};

enum sp_object_state {
	SP_OBJECT_FREE,
	SP_OBJECT_USED, /* since the last collection */
	SP_OBJECT_IDLE,
	SP_OBJECT_DEAD, /* it is not to be found or used */
	SP_OBJECT_GONE, /* and staprun is being told */
};

struct sp_object {
	struct sp_object *next;
	struct sp_identity identity;
	u32 number;
	u32 state;
	/* How a walk ends here: SP_UNWIND_NO_TABLE until it is bound, or SP_UNWIND_CONTINUES. */
	u32 end;
	bool is_not_elf, is_described;
	bool is_targets; /* `process` is of the -c or -x target set */
	const void *tables[SP_TABLE_KINDS];
	u32 table_id;
	u32 table_numbers[SP_TABLE_KINDS];
	struct llist_node link;			/* among those that are new, or free */
	const struct sp_generated_names *names; /* for generated code; replaced as they grow */
	unsigned long met_at;			/* in jiffies */
	struct pid *process;			/* the first that was seen to map it */
	/* The file, until it is bound; for generated code, the process's /tmp. Or NULL. */
	struct file *file;
	struct proc_dir_entry *contents;
	const char *path; /* NULL until it is described */
	char name[SP_OBJECT_NAME_SIZE];
};

int sp_objects_open(void);
void sp_objects_close(void);
/* Keeps room at hand for objects that are met where nothing can be allocated. May sleep. */
void sp_objects_top_up(void);

u32 sp_object_count(void);
/* `number` must be below sp_object_count(). */
struct sp_object *sp_object(u32 number);

/* Any context; never NULL. `process` may be NULL. The caller keeps `file` alive meanwhile. */
struct sp_object *sp_object_of_file(struct file *file, const struct inode *inode,
				    struct pid *process);
struct sp_object *sp_object_of_vdso(const struct vm_area_struct *vma);
struct sp_object *sp_object_of_generated_code(void);

/* How many were ever added. It wraps. */
u32 sp_objects_added(void);
/* Takes a dead object out of the index. Lookups that are under way may still pass through it. */
void sp_object_unlist(struct sp_object *object);
/* Frees the number of one that is gone, and that has neither tables nor a file. */
void sp_object_recycle(struct sp_object *object);

/* Tells staprun that there are new objects, unless it knows. Any context. */
void sp_objects_announce(void);
/* Generated code had no name for an address. The second call passes the latest on to staprun. */
void sp_object_lacks_name(const struct sp_object *object);
void sp_objects_ask_for_names(void);
/* The next that staprun has not been told of, or NULL. One caller at a time. */
struct sp_object *sp_objects_next_new(void);

/* Publishes an object's tables and wakes whoever waits for them. */
void sp_object_settle(struct sp_object *object, u32 end);

/* Sleeps until it is bound, for at most `patience` jiffies from when it was met. */
void sp_object_wait(const struct sp_object *object, unsigned long patience);
#define SP_PATIENCE (10 * HZ)

/* Nobody waits before the first of these or after the second, nor ever in staprun. */
void sp_objects_allow_waiting(struct pid *service);
void sp_objects_end_waiting(void);
bool sp_process_is_staprun(const struct pid *process);
/* That includes the processes that parse files for it. */
bool sp_current_is_staprun(void);

/* Keeps an object from the next collection. False if it is too late. Any context. */
static inline bool sp_object_use(struct sp_object *object)
{
	u32 state = READ_ONCE(object->state);

	if (unlikely(state == SP_OBJECT_IDLE))
		state = cmpxchg(&object->state, SP_OBJECT_IDLE, SP_OBJECT_USED);
	return state == SP_OBJECT_USED || state == SP_OBJECT_IDLE;
}

static inline u32 sp_object_end(const struct sp_object *object)
{
	/* Pairs with sp_object_settle(). */
	return smp_load_acquire(&object->end);
}

static inline bool sp_object_is_pending(const struct sp_object *object)
{
	return sp_object_end(object) == SP_UNWIND_NO_TABLE;
}

static inline const void *sp_object_table(const struct sp_object *object, enum sp_table_kind kind)
{
	return sp_object_is_pending(object) ? NULL : object->tables[kind];
}

static inline const char *sp_object_path(const struct sp_object *object)
{
	/* Pairs with the store when it is described. */
	return smp_load_acquire(&object->path) ?: object->name;
}

#endif
