/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Interned backtraces. A backtrace is a pair: frames (object and offset), which it shares with
 * every equal backtrace, and an origin (task and addresses). Interning takes no lock, so it is
 * safe in any context; sp_backtraces_collect() frees what no global or array refers to.
 */
#ifndef SPILE_CORE_BACKTRACE_STORE_H
#define SPILE_CORE_BACKTRACE_STORE_H

#include "backtrace.h"
#include "unwind/walk.h"

#define SP_BACKTRACE_BUCKETS 65536
#define SP_TASK_NAME_SIZE 16

/* The most frames whose record fits one allocation. */
#define SP_MAX_STACK_DEPTH 4090

/* Beside enum sp_unwind_frame_flag. Such a frame's object is 0 and its offset is its address. */
#define SP_FRAME_KERNEL 0x100
/* Its object is 0, and its offset points to a struct sp_script_frame. */
#define SP_FRAME_SCRIPT 0x200
/* With SP_FRAME_SCRIPT, it is a marker instead; see sp_interp_marker(). */
#define SP_FRAME_MISSING 0x400
/* With SP_FRAME_SCRIPT, it is also the native frame of the code that was generated for it. */
#define SP_FRAME_GENERATED 0x800

/* The ends that the walker does not know of; they follow enum sp_unwind_end. */
enum sp_stack_end {
	SP_STACK_NOT_EMBEDDED = SP_UNWIND_ENDS,
	SP_STACK_OVER_BUDGET,
	SP_STACK_UNUSABLE_FILE,
	SP_STACK_IN_GUEST,
	SP_STACK_KERNEL_LOST,
	SP_STACK_TASK_RUNNING,
	SP_STACK_TOO_LONG,   /* its text does not fit a string */
	SP_STACK_LIMITED,    /* the script asked for no more */
	SP_STACK_UNVERIFIED, /* it has reached the root, but perhaps by skipping callers */
	SP_STACK_ENDS,
};

/* Frames that someone else owns, innermost first. */
struct sp_stack {
	const struct sp_unwind_frame *frames;
	const sp_u64 *addresses;
	sp_u32 depth;
	sp_u8 end;		/* enum sp_unwind_end or enum sp_stack_end */
	bool has_script_frames; /* it may have some */
	sp_u16 missing;		/* of a stack that was just walked, as sp_interp_walk.missing */
	/*
	 * Identifies a state of a process's mappings, if each caller's frame follows from its
	 * address and that state; else 0.
	 */
	sp_u64 mappings;
};

struct sp_origin {
	sp_u64 pid;
	char name[SP_TASK_NAME_SIZE]; /* padded with NULs */
};

struct sp_store_entry {
	struct sp_store_entry *next;
	struct sp_store_entry *next_dead;
	int references; /* or one of the states below */
	sp_u32 hash;	/* its low bits give the kind of entry, since all share the buckets */
};

#define SP_ENTRY_DYING (-1) /* unreferenced; any use before the collector returns revives it */
#define SP_ENTRY_DEAD (-2)  /* lookups pass over it */

struct sp_frames {
	struct sp_store_entry entry;
	sp_u32 id; /* sp_string.stack */
	sp_u16 depth, end;
	struct sp_unwind_frame frames[];
};

/* A copy of a script frame's names. Equal ones are one entry, which frames hold references to. */
struct sp_script_frame {
	struct sp_store_entry entry;
	sp_u32 line;
	sp_u16 interpreter;
	sp_u16 size;  /* of `names` */
	char names[]; /* the function's and the file's, each NUL-terminated */
};

struct sp_backtrace {
	struct sp_store_entry entry;
	struct sp_frames *frames;
	struct sp_origin origin;
	sp_u64 mappings; /* those of the last stack that was found to equal it */
	sp_u64 addresses[];
};

/* `buckets` holds SP_BACKTRACE_BUCKETS null pointers, and outlives the store's use. */
/* `secret` is random, so that no program can choose stacks that collide. */
void sp_backtraces_open(struct sp_store_entry **buckets, sp_u64 secret);

/* The backtrace as a string, or the empty string after sp_skip(). */
sp_string sp_backtrace_intern(struct sp_context *c, const struct sp_stack *stack,
			      const struct sp_origin *origin);

/* NULL if memory is short, which has no other effect. The names take less than 64 kB. */
struct sp_script_frame *sp_script_frame_intern(struct sp_context *c, sp_u32 interpreter,
					       const char *function, const char *file, sp_u32 line);

/* Whether enough was added since the last collection to pay for another. */
bool sp_backtraces_need_collecting(void);
/* Sleeps. One caller at a time, and not a handler. */
void sp_backtraces_collect(void);

/* Calls `note` with the object of every stored frame. Never during a collection. */
void sp_backtraces_visit_objects(void (*note)(sp_u32 object));

void sp_store_entry_get(struct sp_store_entry *entry);
void sp_store_entry_drop(struct sp_store_entry *entry);

/* Writes "0xADDRESS " for as many as fit, and returns the length. */
sp_u32 sp_addresses_text(const sp_u64 *addresses, sp_u32 count, char *text, sp_u32 capacity);

/* The process whose backtrace last became text, and so the likely source of a bare address. */
extern sp_u32 sp_last_formatted_pid;

/* NULL for a native frame or a marker. */
static inline struct sp_script_frame *sp_script_frame_of(const struct sp_unwind_frame *frame)
{
	return (frame->flags & (SP_FRAME_SCRIPT | SP_FRAME_MISSING)) == SP_FRAME_SCRIPT
		       ? (struct sp_script_frame *)(unsigned long)frame->offset
		       : NULL;
}

static inline bool sp_is_native_frame(const struct sp_unwind_frame *frame)
{
	return (frame->flags & (SP_FRAME_SCRIPT | SP_FRAME_GENERATED)) != SP_FRAME_SCRIPT;
}

/* The index of the native frame that has `count` others before it, or the stack's depth. */
static inline sp_u32 sp_native_index(const struct sp_stack *stack, sp_u64 count)
{
	sp_u32 index = 0;

	if (sp_likely(!stack->has_script_frames) || count >= stack->depth)
		return count < stack->depth ? count : stack->depth;
	for (; index < stack->depth; index++)
		if (sp_is_native_frame(&stack->frames[index]) && !count--)
			break;
	return index;
}

static inline struct sp_stack sp_backtrace_stack(const struct sp_backtrace *backtrace)
{
	const struct sp_frames *frames = backtrace->frames;

	return (struct sp_stack){ .frames = frames->frames,
				  .addresses = backtrace->addresses,
				  .depth = frames->depth,
				  .end = frames->end,
				  .has_script_frames = true };
}

#endif
