/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of a walk of script frames, and how its host runs one. The host is
 * runtime/kernel/stacks/script_walk.c, or a test. Each handler context has its own state, so none
 * of it needs a lock. Walkers see walker.h.
 */
#ifndef SPILE_CORE_INTERPRETERS_HOST_H
#define SPILE_CORE_INTERPRETERS_HOST_H

#include "../backtrace_store.h"
#include "formats/interpreter_table.h"

#define SP_INTERP_MAX_INSTANCES 4 /* interpreters in one stack */
#define SP_INTERP_MAX_WORDS 512	  /* a site that takes more is described anew in each walk */
#define SP_INTERP_TEXT_SIZE 1024
#define SP_INTERP_SCRATCH_SIZE 2048
#define SP_INTERP_STATE_SIZE 640
#define SP_INTERP_THIS_FRAME (~0U)
/* In reads. It is enough to describe 512 new frames, or one at the end of a 200 kB line table. */
#define SP_INTERP_BUDGET 32768

/* Why script frames that were expected are not in a stack. */
enum sp_missing_cause {
	SP_MISSING_NONE,
	SP_MISSING_UNREADABLE, /* the memory is not mapped or not resident */
	SP_MISSING_INVALID,    /* its contents make no sense */
	SP_MISSING_NO_STATE,   /* nothing was found for a loop frame to run */
	SP_MISSING_TOO_DEEP,
	SP_MISSING_TOO_LARGE, /* the budget of reads is spent */
	SP_MISSING_NO_MEMORY,
	SP_MISSING_CAUSES,
};

/* The result of the native walk. */
struct sp_native_stack {
	const struct sp_unwind_frame *frames;
	const sp_u64 *addresses;
	/*
	 * The sp of each, and one more entry for the end of the last. They are valid from level
	 * `first`, which is at most that of the first frame in an interpreter or its generated
	 * code.
	 */
	const sp_u64 *stack_pointers;
	sp_u32 first, depth;
	bool is_complete;
};

/* An interpreter in a process. */
struct sp_interp_instance {
	const struct sp_interpreter_table *table; /* checked, and kept until the walk ends */
	sp_u64 bias;				  /* what loading added to its addresses */
	sp_u32 object;				  /* as in its native frames */
	sp_u32 end;				  /* of its entries in sp_interp_walk.frames */
};

/* A place in a script. Its meaning is the walker's. */
struct sp_interp_site {
	sp_u64 code;	 /* such as the address of a function */
	sp_u64 position; /* such as that of an instruction */
	sp_u64 extra;	 /* anything else that the name depends on, or 0 */
};

struct sp_interp_word {
	sp_u64 address, value;
};

#define SP_INTERP_WORD_GROUP 3

/*
 * The words of the process from which a frame's names were derived. They follow it, and were all
 * read successfully once. Each part is a whole number of groups, and the first is not empty.
 */
struct sp_interp_source {
	const struct sp_interp_word *own_end, *end;
	sp_u64 shared; /* a digest of the words from `own_end` on; 0 if there are none */
};

static inline const struct sp_interp_word *sp_interp_words(const struct sp_interp_source *source)
{
	return (const struct sp_interp_word *)(source + 1);
}

/* A script frame or a marker, and the native frame that runs it. */
struct sp_placed_frame {
	sp_u64 offset;			       /* as in struct sp_unwind_frame */
	const struct sp_interp_source *source; /* NULL unless it is yet to be checked */
	/* Set only in the last of the frames that were placed together. */
	sp_u32 level, count;
};

#define SP_INTERP_NODE_FIELDS 4
typedef sp_u64 sp_interp_node[SP_INTERP_NODE_FIELDS];

struct sp_interp_text {
	sp_u32 length;
	bool is_shortened;
	char bytes[SP_INTERP_TEXT_SIZE];
};

struct sp_interp_walk {
	/* Set by the host, and read by walkers. */
	enum sp_unwind_machine machine;
	sp_u64 thread_pointer; /* the FS base, or TPIDR_EL0 */
	struct sp_native_stack native;

	/* Set by the host. */
	struct sp_context *c;
	sp_u64 address_space; /* the same for all threads of a process, and for no other */
	struct sp_placed_frame *frames; /* has room for `capacity` + SP_INTERP_MAX_INSTANCES */
	sp_u32 capacity;

	/* For the walker that is running. */
	const struct sp_interp_instance *instance;
	const void *layout;
	sp_u32 next_level;
	sp_u32 line; /* from 1; 0 if the site has none */

	/* Results, after the merge. */
	sp_u32 missing; /* bit N is set if frames are missing for cause N */
	sp_u32 shortened_names;

	/* Private. */
	enum sp_missing_cause failure;
	int budget;
	sp_u32 instance_count, frame_count, placed_count;
	struct sp_interp_instance instances[SP_INTERP_MAX_INSTANCES];
	const struct sp_interp_walker *walker;
	sp_u64 scope;	       /* the process and the interpreter */
	sp_u32 trusting_limit; /* frames below this index may come from the cache unchecked */
	sp_u32 loops_end;      /* no loop frame has this level or a higher one */
	bool is_describing;
	sp_u32 word_count, own_words;
	struct sp_interp_word words[SP_INTERP_MAX_WORDS];

	sp_u64 states[SP_INTERP_MAX_INSTANCES][SP_INTERP_STATE_SIZE / sizeof(sp_u64)];

	/* For walk() to use as it likes, in place of the small kernel stack. */
	sp_u64 scratch[SP_INTERP_SCRATCH_SIZE / sizeof(sp_u64)];

	/* For describe() to fill. */
	struct sp_interp_text function, file;
};

struct sp_interp_step;
struct sp_cached_site;

/* A marker's offset is below this, and a pointer never is. */
#define SP_INTERP_MARKERS (SP_MISSING_CAUSES * SP_INTERPRETER_NUMBERS)

/* A marker stands for missing frames. Its offset holds the interpreter and the cause. */
static inline struct sp_placed_frame sp_interp_marker(const struct sp_interp_walk *walk,
						      enum sp_missing_cause cause)
{
	return (struct sp_placed_frame){
		.offset = cause * SP_INTERPRETER_NUMBERS + walk->instance->table->interpreter,
	};
}

static inline enum sp_missing_cause sp_missing_cause_of(const struct sp_unwind_frame *marker)
{
	return marker->offset / SP_INTERPRETER_NUMBERS;
}

static inline sp_u32 sp_interpreter_of(const struct sp_unwind_frame *frame)
{
	return frame->flags & SP_FRAME_MISSING ? frame->offset % SP_INTERPRETER_NUMBERS
					       : sp_script_frame_of(frame)->interpreter;
}

/* In run.c. */

/* As sp_interpreter_table_check(), which it includes, for a table that is to be walked by. */
const char *sp_interp_check_table(const void *bytes, sp_size size);
bool sp_interp_generates_code(const struct sp_interpreter_table *table);

/* Starts a walk, with no interpreters. */
void sp_interp_begin(struct sp_interp_walk *walk);
/* Adds the interpreter that has this executable mapping, once. Its table must have no refusal. */
void sp_interp_note(struct sp_interp_walk *walk, const struct sp_interpreter_table *table,
		    const struct sp_unwind_mapping *mapping);
/* Offers a frame of generated code to each interpreter's unwind(). */
bool sp_interp_unwind(struct sp_interp_walk *walk, struct sp_interp_step *step);
/* Runs the walkers, once `native` is set. */
void sp_interp_run(struct sp_interp_walk *walk);
/*
 * Inserts the script frames among the native ones, in place, and returns the new depth. Each goes
 * before the frame that runs it, and has that frame's address.
 */
sp_u32 sp_interp_merge(struct sp_interp_walk *walk, struct sp_unwind_frame *frames,
		       sp_u64 *addresses);

/* The cache of sites, in sites.c. */

#define SP_INTERP_CACHE_SLOTS 16384

/* `slots` holds that many null pointers. The cache takes up to `limit` bytes from sp_alloc(). */
void sp_interp_cache_open(struct sp_cached_site **slots, sp_u64 limit);
/* These sleep; one caller at a time. The first frees what was replaced, or all if it is full. */
void sp_interp_cache_collect(void);
void sp_interp_cache_empty(void);

/* The host defines these. None raises an error. */

bool sp_interp_host_read(struct sp_interp_walk *interp, void *to, sp_u64 address, sp_u32 size);
/* These two are fast paths, and may fail where sp_interp_host_read() would not. */
bool sp_interp_host_gather(struct sp_interp_walk *interp, sp_u64 object, const sp_u16 *offsets,
			   sp_u32 count, sp_u64 *values);
sp_u32 sp_interp_host_follow(struct sp_interp_walk *interp, sp_u64 first,
			     const sp_u16 offsets[SP_INTERP_NODE_FIELDS], sp_interp_node *nodes,
			     sp_u32 limit);
/*
 * Whether the process still has the words of each frame that has a source. Shared words need not be
 * compared if the last source had the same.
 */
bool sp_interp_host_verify(struct sp_interp_walk *interp, const struct sp_placed_frame *frames,
			   sp_u32 count);
/* As sp_interp_register(). `level` is SP_INTERP_THIS_FRAME, or below native.depth. */
bool sp_interp_host_register(struct sp_interp_walk *interp, sp_u32 level, sp_u32 number,
			     sp_u64 *value);

#endif
