/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A program under ptrace, as a host for the stack walker and for libdwfl's. */
#ifndef SPILE_TESTSUITE_TRACEE_H
#define SPILE_TESTSUITE_TRACEE_H

#include "lib/object/tables.h"
#include "runtime/core/unwind/walk.h"

#define TRACEE_MAX_DEPTH 256

struct tracee_stack {
	sp_u64 addresses[TRACEE_MAX_DEPTH];
	size_t depth;
	bool is_complete;
};

struct tracee;

/* Stopped before its first instruction. NULL, with the test skipped, if the sample is not built. */
struct tracee *tracee_start(const char *sample, const char *argument);
void tracee_end(struct tracee *tracee);

/* Each delivers `signal` unless it is 0, and gives the signal of the next stop, or 0 on exit. */
int tracee_step(struct tracee *tracee, int signal);
int tracee_continue(struct tracee *tracee, int signal);
/* Lets it run for a moment, with its own signals, and stops it wherever it is. */
void tracee_interrupt(struct tracee *tracee);

const struct sp_unwind_architecture *tracee_architecture(const struct tracee *tracee);
const sp_u64 *tracee_registers(const struct tracee *tracee);
sp_u64 tracee_word(struct tracee *tracee, sp_u64 address);

enum sp_unwind_end tracee_walk(struct tracee *tracee, struct tracee_stack *stack);
void tracee_walk_by_libdwfl(struct tracee *tracee, struct tracee_stack *stack);

/* The frames of the last tracee_walk(), as "leaf *caller ?": '*' is by frame pointer. */
const char *tracee_names(struct tracee *tracee);

#endif
