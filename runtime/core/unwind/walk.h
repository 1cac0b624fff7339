/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The stack walker. It allocates nothing, takes no lock, does not recurse and never searches the
 * stack, so it is as safe as the three sp_unwind_host_ functions that its host links in.
 */
#ifndef SPILE_CORE_UNWIND_WALK_H
#define SPILE_CORE_UNWIND_WALK_H

#include "architecture.h"

/* Why a walk ended. Only SP_UNWIND_ROOT means that the stack is whole. */
enum sp_unwind_end {
	SP_UNWIND_CONTINUES, /* it has not; never the result of a walk */
	SP_UNWIND_ROOT,
	SP_UNWIND_TOO_DEEP,	 /* more frames than `capacity` */
	SP_UNWIND_NO_TABLE,	 /* the last frame's object has no table loaded */
	SP_UNWIND_NO_RULE,	 /* its code has neither unwind data nor a sound frame pointer */
	SP_UNWIND_UNREADABLE,	 /* stack memory could not be read */
	SP_UNWIND_BAD_ADDRESS,	 /* a return address lies outside all code */
	SP_UNWIND_BAD_FRAME,	 /* a rule is unusable, lacks a register, or leads down the stack */
	SP_UNWIND_MAPPINGS_BUSY, /* the host could not look at the task's mappings */
	SP_UNWIND_CANNOT_UNWIND, /* the last frame's unwind data says so */
	SP_UNWIND_IN_PROLOGUE,	 /* its rule holds at calls only, and led to no caller */
	SP_UNWIND_ENDS,
};

enum sp_unwind_frame_flag {
	SP_FRAME_EXACT = 1,	       /* not a return address: name it as it is, not minus 1 */
	SP_FRAME_BY_FRAME_POINTER = 2, /* found through its callee's frame pointer */
	SP_FRAME_SIGNAL = 4,	       /* a signal's return trampoline; also SP_FRAME_EXACT */
	SP_FRAME_MAYBE_PROLOGUE = 8, /* its rule need not hold there, so its callers may be wrong */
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
	/* Checked, and alive until the walk ends. If NULL, an object's frame ends the walk. */
	const struct sp_unwind_table *table;
	sp_u32 table_id; /* for the rule cache: not 0, and never reused for another table */
	sp_u32 object;	 /* the host's name for the file; 0 for generated code and trampolines */
};

#define SP_UNWIND_CACHE_SIZE 1024

/* Remembers rules, never stack contents. Zero-filled is empty. One walk at a time may use it. */
struct sp_unwind_cache {
	sp_u64 keys[SP_UNWIND_CACHE_SIZE];
	const struct sp_unwind_rule *rules[SP_UNWIND_CACHE_SIZE];
	/* The size of a usual frame, which is fixed and ends with its return address; else 0. */
	sp_u16 strides[SP_UNWIND_CACHE_SIZE];
};

#define SP_UNWIND_WINDOW 2048
#define SP_UNWIND_LOG_SIZE 64
#define SP_UNWIND_STACK_SIZE 16

/* About 4 kB, so not for a kernel stack. Only the first group needs initialising. */
struct sp_unwind_walk {
	/* Set by the host before each walk, which overwrites `registers`. */
	enum sp_unwind_machine machine;
	sp_u32 first_flags; /* SP_FRAME_EXACT, or 0 to have the pc named as a return address */
	sp_u64 registers[SP_UNWIND_REGISTERS];
	sp_u64 tag_bits; /* of a return address, which are no part of it: a signature, or a mode */
	struct sp_unwind_cache *cache;
	struct sp_unwind_frame *frames; /* receives the frames, innermost first */
	sp_u64 *addresses;		/* receives the address of each */
	sp_u32 capacity;		/* of both */
	void *host;
	sp_u64 last_top; /* 0 at first; then left as it is: the sp at which the last walk ended */

	/* The result. */
	sp_u32 depth;

	/* Filled in by sp_unwind_host_mapping(). */
	struct sp_unwind_mapping mapping;

	/* The walker's own. */
	sp_u32 flags;	   /* of the frame at hand */
	sp_u64 unknown;	   /* bit N: registers[N] is lost, unless it is in memory */
	sp_u64 in_memory;  /* bit N: registers[N] holds the address of the value */
	sp_u32 log_length; /* frames whose saved registers are not yet noted in `registers` */
	sp_u32 descents;   /* steps that did not lead up the stack */
	sp_u32 loads;	   /* by rules' programs */
	struct sp_unwind_mapping previous_mapping;
	enum sp_unwind_end doubt; /* if set, the end of the walk unless the pc follows a call */
	bool sp_is_rough;	  /* the real sp may be higher */
	sp_u64 window_start;
	sp_u64 window_reach; /* a word can be read at any lesser distance from window_start */
	struct sp_unwind_log_entry {
		sp_u64 cfa;
		const struct sp_unwind_rule *rule;
	} log[SP_UNWIND_LOG_SIZE];
	sp_u64 operands[SP_UNWIND_STACK_SIZE];
	sp_u64 caller_registers[SP_UNWIND_REGISTERS];
	sp_u8 window[SP_UNWIND_WINDOW];
};

enum sp_unwind_end sp_unwind(struct sp_unwind_walk *walk);

/* Copies the task's memory: at most SP_UNWIND_WINDOW bytes, which seldom cross a page. */
bool sp_unwind_host_read(struct sp_unwind_walk *walk, void *to, sp_u64 address, sp_u32 size);

/*
 * Sets walk->mapping to the executable mapping that holds `address` and returns
 * SP_UNWIND_CONTINUES; or returns SP_UNWIND_BAD_ADDRESS or SP_UNWIND_MAPPINGS_BUSY. It is called
 * when a frame lies in neither of the last two mappings, and may wait for a table if the host can.
 */
enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address);

/*
 * Called for an `address` outside every object. If it is a return probe's trampoline that was
 * planted at the stack address `slot`, gives the return address that it replaced, else `address`.
 * `slot` is the word below the frame's sp, where a return instruction has taken the address from.
 */
sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk, sp_u64 address, sp_u64 slot);

#endif
