/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The user stack walker. It allocates nothing, takes no lock, does not recurse and never scans the
 * stack. It can therefore run in any context, NMI included, in which the three sp_unwind_host_
 * functions can. Its user, the host, defines those.
 */
#ifndef SPILE_CORE_UNWIND_WALK_H
#define SPILE_CORE_UNWIND_WALK_H

#include "formats/machine.h"

/* Why a walk ended. Every result but SP_UNWIND_COMPLETE means a truncated stack. */
enum sp_unwind_end {
	SP_UNWIND_CONTINUES, /* internal: the walk has not ended */
	SP_UNWIND_COMPLETE,
	SP_UNWIND_TOO_DEEP,	 /* more frames than `capacity` */
	SP_UNWIND_NO_TABLE,	 /* the last frame's object has no table loaded */
	SP_UNWIND_NO_RULE,	 /* its code has no unwind rule and no valid frame pointer */
	SP_UNWIND_UNREADABLE,	 /* stack memory could not be read */
	SP_UNWIND_BAD_ADDRESS,	 /* a return address lies outside all code */
	SP_UNWIND_BAD_FRAME,	 /* a rule is unusable, lacks a register, or leads down the stack */
	SP_UNWIND_MAPPINGS_BUSY, /* the host could not look at the task's mappings */
	SP_UNWIND_CANNOT_UNWIND, /* the last frame's unwind data says so */
	SP_UNWIND_IN_PROLOGUE,	 /* its rule is valid only at calls, and gave no caller */
	SP_UNWIND_UNKNOWN_FRAME, /* the runtime that generated its code cannot find its caller */
	SP_UNWIND_ENDS,
};

enum sp_unwind_frame_flag {
	SP_FRAME_EXACT = 1,	       /* not a return address, so symbolized without the minus 1 */
	SP_FRAME_BY_FRAME_POINTER = 2, /* found through its callee's frame pointer */
	SP_FRAME_SIGNAL = 4,	       /* a signal's return trampoline; also SP_FRAME_EXACT */
	SP_FRAME_MAYBE_PROLOGUE = 8,   /* its rule may be invalid there, and its callers wrong */
};

/* Has no padding, so that frames can be hashed and compared as words. */
struct sp_unwind_frame {
	sp_u64 offset; /* in the object's file; the address itself if `object` is 0 */
	sp_u32 object;
	sp_u32 flags; /* the walker leaves bits 8 and up to its host */
};

/* A range of executable memory. */
struct sp_unwind_mapping {
	sp_u64 start, end;
	sp_u64 offset; /* of `start` in the file; `start` itself if `object` is 0 */
	/* Validated, and valid for as long as the mapping is. If NULL, the walk stops here. */
	const struct sp_unwind_table *table;
	sp_u32 table_id;  /* for the rule cache: not 0, and never reused for another table */
	sp_u32 object;	  /* the host's ID for the file; 0 for generated code and trampolines */
	bool may_be_kept; /* for later walks, until sp_unwind_forget_mappings() */
};

#define SP_UNWIND_CACHE_SIZE 1024

/* Caches rule lookups, never stack contents. A zero-filled cache is empty. */
struct sp_unwind_cache {
	sp_u64 keys[SP_UNWIND_CACHE_SIZE];
	const struct sp_unwind_rule *rules[SP_UNWIND_CACHE_SIZE];
	/* The frame's size, if that is fixed and the return address is its top word; else 0. */
	sp_u16 strides[SP_UNWIND_CACHE_SIZE];
};

#define SP_UNWIND_WINDOW 2048
#define SP_UNWIND_LOG_SIZE 64
#define SP_UNWIND_STACK_SIZE 16
#define SP_UNWIND_KNOWN_MAPPINGS 8

/* About 22 kB, too large for a kernel stack. It starts zero-filled. */
struct sp_unwind_walk {
	/* Set by the host before each walk, which overwrites `registers`. */
	enum sp_unwind_machine machine;
	sp_u32 first_flags; /* SP_FRAME_EXACT, or 0 to have the pc named as a return address */
	sp_u64 registers[SP_UNWIND_REGISTERS];
	sp_u64 tag_bits; /* masked out of return addresses: pointer authentication, Thumb bit */
	struct sp_unwind_frame *frames; /* receives the frames, innermost first */
	sp_u64 *addresses;		/* receives the address of each */
	sp_u32 capacity;		/* of both */
	void *host;
	sp_u64 last_top; /* initially 0; the walker stores the sp at which each walk ends */

	/* NULL, or the host's own instance of simple_frames.h, which needs no copy of the stack. */
	enum sp_unwind_end (*walk_x86_64_directly)(struct sp_unwind_walk *walk);

	/* Both are NULL unless the host sets them, which it may do during a walk. */
	sp_u64 *stack_pointers; /* see sp_unwind_record_stack_pointers() */
	/*
	 * Called first for a frame outside all objects. It gives SP_UNWIND_CONTINUES after
	 * sp_unwind_set_caller(), SP_UNWIND_NO_RULE to have the frame pointer tried, or an end.
	 */
	enum sp_unwind_end (*step_generated_code)(struct sp_unwind_walk *walk, bool is_interrupted);

	/* The result. */
	sp_u32 depth;
	bool has_flagged_callers; /* if not, only the first frame can have flags */

	/* Filled in by sp_unwind_host_mapping(). */
	struct sp_unwind_mapping mapping;

	/* Private to the walker. */
	sp_u32 flags;	   /* of the current frame */
	sp_u64 unknown;	   /* bit N: registers[N] is unknown, unless in_memory has the bit */
	sp_u64 in_memory;  /* bit N: registers[N] holds the address of the value */
	sp_u32 log_length; /* frames whose saved registers are not yet applied to `registers` */
	sp_u32 descents;   /* steps in which the sp did not increase */
	sp_u32 loads;	   /* memory loads that rule programs have made */
	/* What the host has given, followed by an `end` of 0. The first `kept_count` last. */
	struct sp_unwind_mapping known[SP_UNWIND_KNOWN_MAPPINGS + 1];
	sp_u32 known_count, kept_count;
	enum sp_unwind_machine known_machine; /* which their tables are for */
	/* Set after a heuristic step: the walk's result if the new pc does not follow a call. */
	enum sp_unwind_end unverified;
	bool followed_generated_record; /* that step read a frame record of generated code */
	bool sp_is_lower_bound;		/* the real sp may be higher */
	sp_u64 window_start;
	sp_u64 window_limit; /* the window holds each word that starts below this offset */
	struct sp_unwind_log_entry {
		sp_u64 cfa;
		const struct sp_unwind_rule *rule;
	} log[SP_UNWIND_LOG_SIZE];
	sp_u64 operands[SP_UNWIND_STACK_SIZE];
	sp_u64 caller_registers[SP_UNWIND_REGISTERS];
	sp_u8 window[SP_UNWIND_WINDOW];
	struct sp_unwind_cache cache;
};

enum sp_unwind_end sp_unwind(struct sp_unwind_walk *walk);
/* Goes on after SP_UNWIND_TOO_DEEP, when `capacity` may have been raised. */
enum sp_unwind_end sp_unwind_resume(struct sp_unwind_walk *walk);

static inline void sp_unwind_forget_mappings(struct sp_unwind_walk *walk)
{
	walk->kept_count = 0;
}

/*
 * From the next frame on, stores each one's sp at its index, and after the last the sp at which the
 * walk ended. The array has `capacity` + 1 entries.
 */
static inline void sp_unwind_record_stack_pointers(struct sp_unwind_walk *walk, sp_u64 *array)
{
	walk->stack_pointers = array;
	array[walk->depth] = walk->registers[sp_unwind_architectures[walk->machine].sp];
}

/*
 * A register of the frame that is being stepped, or that did not fit. Unless that was interrupted,
 * only those that a call preserves are known.
 */
bool sp_unwind_frame_register(struct sp_unwind_walk *walk, sp_u32 number, bool is_interrupted,
			      sp_u64 *value);
/* Leaves the other registers unknown, and `fp` too if it is 0. False if the sp would decrease. */
bool sp_unwind_set_caller(struct sp_unwind_walk *walk, sp_u64 pc, sp_u64 sp, sp_u64 fp);

/* Copies at most SP_UNWIND_WINDOW bytes of the task's memory. The range may cross a page. */
bool sp_unwind_host_read(struct sp_unwind_walk *walk, void *to, sp_u64 address, sp_u32 size);

/*
 * Sets walk->mapping to the executable mapping that holds `address` and returns
 * SP_UNWIND_CONTINUES; or returns SP_UNWIND_BAD_ADDRESS or SP_UNWIND_MAPPINGS_BUSY. It is called
 * when a frame lies in none of the known mappings, and may wait for a table if the host can.
 */
enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address);

/*
 * Called for an `address` outside every object. If it is the trampoline of a return probe that
 * replaced the return address at the stack address `slot`, returns the original address. Otherwise
 * returns `address`. `slot` is the word just below the frame's sp.
 */
sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk, sp_u64 address, sp_u64 slot);

#endif
