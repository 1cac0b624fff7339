// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Single-steps programs and compares the walker with libdwfl's at every instruction. libdwfl is
 * itself wrong where there is no CFI, so a record of the calls that were seen settles disputes.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "testsuite/unit/check.h"
#include "testsuite/unit/tracee.h"

#define LONGEST_CALL 8

struct call {
	sp_u64 return_address;
	sp_u64 slot;	      /* the call is over once sp is above it */
	bool is_interruption; /* by a signal, and over when the pc comes back */
};

struct run {
	struct tracee *tracee;
	struct call calls[TRACEE_MAX_DEPTH - 1];
	size_t depth;
	sp_u64 pc, sp;
	long steps, agreed, better, truncated, wrong;
};

static void push_call(struct run *run, struct call call)
{
	if (CHECK(run->depth < COUNT_OF(run->calls)))
		run->calls[run->depth++] = call;
}

static bool is_over(const struct call *call, sp_u64 pc, sp_u64 sp)
{
	return call->is_interruption ? pc == call->return_address && sp == call->slot
				     : sp > call->slot;
}

static void follow_step(struct run *run, bool entered_handler)
{
	const struct sp_unwind_architecture *architecture = tracee_architecture(run->tracee);
	sp_u64 pc = tracee_registers(run->tracee)[architecture->pc];
	sp_u64 sp = tracee_registers(run->tracee)[architecture->sp];
	sp_u64 top = tracee_word(run->tracee, sp);
	bool called = sp == run->sp - architecture->word_size && top > run->pc &&
		      top <= run->pc + LONGEST_CALL && (pc <= run->pc || pc > top);

	if (entered_handler)
		push_call(run, (struct call){ run->pc, run->sp, true });
	if (entered_handler || called)
		push_call(run, (struct call){ top, sp, false });
	while (run->depth && is_over(&run->calls[run->depth - 1], pc, sp))
		run->depth--;
	run->pc = pc;
	run->sp = sp;
}

static bool starts_like(const struct tracee_stack *stack, const struct tracee_stack *full)
{
	return stack->depth <= full->depth &&
	       !memcmp(stack->addresses, full->addresses, stack->depth * sizeof(sp_u64));
}

static bool are_equal(const struct tracee_stack *a, const struct tracee_stack *b)
{
	return a->depth == b->depth && starts_like(a, b);
}

/* While libgcc installs an exception's landing place, even the saved return address is false. */
static bool is_fair_truncation(const struct tracee_stack *ours, const struct tracee_stack *theirs,
			       const struct tracee_stack *seen)
{
	if (are_equal(ours, seen))
		return true;
	return !are_equal(theirs, seen) && (starts_like(ours, seen) || starts_like(ours, theirs));
}

static void compare_walks(struct run *run)
{
	static struct tracee_stack ours, theirs, seen;
	enum sp_unwind_end end = tracee_walk(run->tracee, &ours);

	tracee_walk_by_libdwfl(run->tracee, &theirs);
	seen.depth = run->depth + 1;
	seen.addresses[0] = run->pc;
	for (size_t i = 0; i < run->depth; i++)
		seen.addresses[run->depth - i] = run->calls[i].return_address;
	run->steps++;
	if (ours.is_complete && are_equal(&ours, &theirs))
		run->agreed++;
	else if (ours.is_complete && are_equal(&ours, &seen))
		run->better++;
	else if (!ours.is_complete && is_fair_truncation(&ours, &theirs, &seen))
		run->truncated++;
	else if (run->wrong++ < 10)
		printf("# at %#llx, end %d, %zu frames for %zu (libdwfl %zu): %s\n", run->pc, end,
		       ours.depth, seen.depth, theirs.depth, tracee_names(run->tracee));
}

/* The frames that exist at the first breakpoint stay until the second. */
static void run_to_breakpoint(struct run *run)
{
	static struct tracee_stack stack;

	CHECK_EQUAL(tracee_continue(run->tracee, 0), SIGTRAP);
	CHECK_EQUAL(tracee_walk(run->tracee, &stack), SP_UNWIND_COMPLETE);
	tracee_walk_by_libdwfl(run->tracee, &stack);
	for (size_t i = stack.depth; i-- > 1;)
		push_call(run, (struct call){ stack.addresses[i], ~0ULL, false });
}

/* With an argument, the sample has no breakpoints and is followed from ld.so's start to exit. */
static void step_through(const char *sample, const char *argument, long least_steps,
			 long max_truncated)
{
	struct run run = { .tracee = tracee_start(sample, argument) };

	if (!run.tracee)
		return;
	if (!argument)
		run_to_breakpoint(&run);
	follow_step(&run, false);
	while ((tracee_word(run.tracee, run.pc) & 0xff) != 0xcc) {
		compare_walks(&run);

		int signal = tracee_step(run.tracee, 0);

		if (!signal)
			break;
		follow_step(&run, false);
		if (signal != SIGTRAP && CHECK_EQUAL(tracee_step(run.tracee, signal), SIGTRAP))
			follow_step(&run, true);
	}
	printf("# %s: %ld steps; %ld as libdwfl, %ld complete where it is wrong, %ld marked as truncated\n",
	       sample, run.steps, run.agreed, run.better, run.truncated);
	CHECK_EQUAL(run.wrong, 0);
	CHECK(run.steps >= least_steps);
	CHECK(run.truncated <= max_truncated);
	/* libdwfl cannot walk through musl, which has no CFI. */
	CHECK(run.agreed > run.steps / 10 || strstr(sample, "musl"));
	tracee_end(run.tracee);
}

TEST(gcc_from_start_to_exit)
{
	step_through("stepped", "whole", 50000, 0);
}

TEST(static_from_start_to_exit)
{
	step_through("stepped-static", "whole", 10000, 100);
}

TEST(musl_from_start_to_exit)
{
	step_through("stepped-musl", "whole", 10000, 10);
}

TEST(static_musl_without_symbols_or_cfi)
{
	step_through("stepped-musl-static", "whole", 3000, 10);
}

TEST(frame_pointers_at_a_fixed_address)
{
	step_through("stepped-O0", NULL, 5000, 0);
}

TEST(compressed_debug_frame)
{
	step_through("stepped-debug-frame", NULL, 5000, 0);
}

TEST(clang_and_lld)
{
	step_through("stepped-clang-lld", NULL, 5000, 0);
}

/* Some of the 32-bit libc's assembly has no CFI, and some has wrong CFI. */
TEST(i386)
{
	step_through("stepped-32", NULL, 5000, 10);
}

TEST(cxx_exception)
{
	step_through("stepped_cxx", NULL, 20000, 200);
}
