/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An object is what a user frame lies in: a mapped file, a vDSO, or a process's generated code.
 * Frames refer to objects by number, and so outlive the process and the file.
 *
 * An object is registered when it is first seen, and is then pending. staprun reads its description
 * (object_dir.c), uploads tables and binds them to it (tables.c). It is freed when nothing refers
 * to it any more (object_gc.c), but never before a handler that has looked it up returns.
 */
#ifndef SPILE_KERNEL_STACKS_OBJECTS_H
#define SPILE_KERNEL_STACKS_OBJECTS_H

#include <linux/fs.h>
#include <linux/llist.h>
#include <linux/sched/signal.h>

#include "../provider.h"
#include "../../core/backtrace_store.h"
#include "formats/stack_protocol.h"

/* Stands in for any object that there is no room for. */
#define SP_UNKNOWN_OBJECT 1

#define SP_OBJECT_NAME_SIZE 48

/* The part of a file that is an ELF object. All zeros for the whole file. */
struct sp_file_range {
	u64 start, size;
};

/* Not an inode pointer, because inodes are evicted and reused, and files overwritten in place. */
struct sp_object_key {
	enum sp_object_kind kind;
	dev_t device;
	u64 number; /* of the inode or the address space, or the vDSO image's address */
	loff_t size;
	struct sp_file_range range;
	u32 generation, links;
	struct timespec64 modified, changed;
};

struct sp_generated_names {
	const struct sp_symbol_table *table;
	struct sp_code_windows windows;
};

enum sp_object_state {
	SP_OBJECT_FREE,
	SP_OBJECT_MARKED,   /* looked up since the last garbage collection */
	SP_OBJECT_UNMARKED, /* the next collection takes it, unless it is marked first */
	SP_OBJECT_DEAD,	    /* lookups ignore it */
	SP_OBJECT_REPORTED, /* dead, and staprun has been told; its answer frees the object */
};

struct sp_object {
	struct sp_object *next; /* in its hash bucket */
	struct sp_object_key key;
	u32 number;
	u32 state;
	/* How a walk ends here: SP_UNWIND_NO_TABLE while pending, SP_UNWIND_CONTINUES if usable. */
	u32 end;
	bool is_not_elf, is_described;
	bool is_from_target; /* `process` is in the -c or -x target set */
	const void *tables[SP_TABLE_KINDS];
	u32 table_numbers[SP_TABLE_KINDS];
	struct llist_node link;			/* in the list of new objects, or of free ones */
	const struct sp_generated_names *names; /* for generated code; replaced as they grow */
	unsigned long registered_at;		/* in jiffies */
	struct pid *process;			/* the first seen to map it; NULL if preloaded */
	/* The file, while the object is pending; for generated code, the process's /tmp. Or NULL.
	 */
	struct file *file;
	struct proc_dir_entry *proc_entry;
	const char *path; /* NULL until it is described */
	char name[SP_OBJECT_NAME_SIZE];
};

int sp_objects_open(void);
void sp_objects_close(void);
/* Allocates spare objects, for contexts that cannot allocate. May sleep. */
void sp_objects_reserve(void);

/* Object numbers are below this. */
u32 sp_object_count(void);
struct sp_object *sp_object(u32 number);

/*
 * These find an object or register it, and mark it. They work in any context and never give NULL.
 * The caller keeps `file` alive during the call. For a file, `process` may be NULL.
 */
struct sp_object *sp_object_of_file(struct file *file, const struct inode *inode,
				    struct sp_file_range range, struct pid *process);
struct sp_object *sp_object_of_vdso(const struct vm_area_struct *vma);
struct sp_object *sp_object_of_generated_code(u64 mm_id, struct pid *process);
/* Marks a file's object, if it has one. */
void sp_object_mark_file(const struct inode *inode, struct sp_file_range range);

/* How many objects were ever registered. It wraps. */
u32 sp_objects_registered(void);
/* Removes a dead object from the hash table. Lookups in progress may still pass through it. */
void sp_object_unhash(struct sp_object *object);
/* Frees an object's number for reuse. It must have neither tables nor a file. */
void sp_object_free(struct sp_object *object);

/* Tells staprun that there are new objects, unless it has been told. Any context. */
void sp_objects_announce(void);
/* The oldest object that staprun has not read yet, or NULL. One caller at a time. */
struct sp_object *sp_objects_next_new(void);

/* Notes that generated code had no name for an address. Any context. */
void sp_object_note_missing_name(const struct sp_object *object);
/* Asks staprun to reread the perf map of the object that was noted last. */
void sp_objects_request_names(void);

/* Keeps an object from the next garbage collection. False if it is dead already. Any context. */
static inline bool sp_object_mark(struct sp_object *object)
{
	u32 state = READ_ONCE(object->state);

	if (unlikely(state == SP_OBJECT_UNMARKED))
		state = cmpxchg(&object->state, SP_OBJECT_UNMARKED, SP_OBJECT_MARKED);
	return state == SP_OBJECT_MARKED || state == SP_OBJECT_UNMARKED;
}

/* Ends the pending state, and publishes the tables that were stored in the object before. */
static inline void sp_object_publish(struct sp_object *object, u32 end)
{
	/* Pairs with sp_object_end(). */
	smp_store_release(&object->end, end);
}

static inline u32 sp_object_end(const struct sp_object *object)
{
	/* Pairs with sp_object_publish(). */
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
	/* Pairs with describe() in object_dir.c. */
	return smp_load_acquire(&object->path) ?: object->name;
}

#endif
