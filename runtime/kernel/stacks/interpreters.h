/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What script frames need for a whole run: memory, counts and warnings. */
#ifndef SPILE_KERNEL_STACKS_INTERPRETERS_H
#define SPILE_KERNEL_STACKS_INTERPRETERS_H

#include "objects.h"
#include "../../core/interpreters/host.h"

/* There is one for each context, once an interpreter has been seen. */
struct sp_script_walk {
	struct sp_interp_walk interp;
	struct sp_user_walk *user;
	u64 *stack_pointers;
	bool is_rewound;     /* the native walk was started again, for registers */
	bool is_interrupted; /* of the frame that is being unwound */
	bool is_late;	     /* generated code came before its runtime */
};

/* A user stack has room for so many script frames, beside `depth` native ones. */
static inline u32 sp_script_frame_room(u32 depth)
{
	return depth + SP_INTERP_MAX_INSTANCES;
}

/* Prepares for a checked table before it is bound. False, after a warning, if it cannot. Sleeps. */
bool sp_interpreters_admit(const struct sp_interpreter_table *table);
void sp_interpreters_collect(void);
void sp_interpreters_close(void);

/* Whether any interpreter was admitted, and any that unwinds generated code. Set once, with no
 * lock. */
extern bool sp_has_interpreters, sp_has_code_generators;

/* Only for a handler that has found an object with an interpreter table. */
struct sp_script_walk *sp_script_walk_of(const struct sp_context *c);

/* These count in any context. `mask` is as sp_interp_walk.missing. */
void sp_count_missing_frames(u32 mask);
void sp_count_shortened_names(u32 count);
void sp_note_refused_interpreter(const struct sp_object *object);

/* Marks the objects that the report will name, against garbage collection. */
void sp_interpreters_mark_objects(void);
void sp_interpreters_report(void);

/* The names stay valid until the handler returns. */
void sp_name_script_frame(const struct sp_unwind_frame *frame, u64 address,
			  struct sp_named_frame *named);
/* Stages a struct sp_script_frame_record. */
void sp_send_script_frame(struct sp_context *c, u32 type, const struct sp_named_frame *named,
			  u32 slot);

#endif
