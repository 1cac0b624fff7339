/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Forward data-flow analysis of stack frames, in transactions. A trace supposes a frame at one
 * instruction, propagates it along the control flow, and collects the evidence for and against the
 * supposition. Its caller then commits the frames or rolls them back.
 */
#ifndef SPILE_OBJECT_X86_TRACE_H
#define SPILE_OBJECT_X86_TRACE_H

#include "lib/object/x86/frame.h"

struct evidence {
	/* Two paths disagree, a return finds no return address, or the frame was lost. */
	bool is_contradicted;
	/* A return, a tail call or code that is already committed has the expected frame. */
	bool is_confirmed;
	/* At a call, the ABI has the sp aligned to 16 bytes. */
	bool has_aligned_call, has_misaligned_call;
	bool has_frameless_call; /* misaligned, and before any stack was allocated */
};

/* The frame with which control reaches an instruction. */
struct edge {
	uint32_t index;
	const struct x86_frame *frame;
};

typedef VECTOR(struct edge) edge_list;

/* Edges that a trace does not follow, since each needs a transaction of its own. */
enum deferred_kind {
	DEFERRED_FUNCTION,    /* to a function that is called */
	DEFERRED_REMOTE_JUMP, /* conditional, and out of the function or into its cold part */
	DEFERRED_RETURN,      /* from a call that may not return */
	DEFERRED_KINDS,
};

struct tracer {
	const struct sp_unwind_architecture *architecture;
	const x86_code *code;
	const struct x86_frame **frames;    /* before each instruction; NULL if it is not reached */
	edge_list deferred[DEFERRED_KINDS]; /* from committed code; the caller takes them */

	/* Private. */
	struct htab *interned;
	const struct x86_frame *entry_frame;
	bool *is_committed;
	uint64_t budget; /* of instructions to execute */
	bool trusts_calls;
	struct evidence evidence;
	edge_list pending, after_calls, undo_log;
	size_t old_counts[DEFERRED_KINDS];
};

void tracer_begin(struct tracer *tracer, const struct sp_unwind_architecture *architecture,
		  const x86_code *code);
void tracer_end(struct tracer *tracer);

/* A copy that lasts as long as the tracer. Equal frames have the same copy. */
const struct x86_frame *tracer_intern(struct tracer *tracer, const struct x86_frame *frame);

/* Unless `trusts_calls` is set, every call is treated as one that may not return. */
struct evidence trace(struct tracer *tracer, struct edge start, bool trusts_calls);

/* Ends the last trace, and returns `commits`. */
bool trace_finish(struct tracer *tracer, bool commits);

#endif
