// SPDX-License-Identifier: GPL-2.0-or-later
/* Stacks through code without CFI: hand-written, generated, and Go's. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/tracee.h"

#define SAMPLES 2000
#define STEPS 40000

static struct tracee_stack stack;

/* What lies below main() depends on whether libc's debug file is installed. */
static void expect_stop(struct tracee *tracee, int signal, const char *names,
			enum sp_unwind_end end)
{
	CHECK_EQUAL(tracee_continue(tracee, 0), signal);
	CHECK_EQUAL(tracee_walk(tracee, &stack), end);

	AUTO_FREE char *found = must_strdup(tracee_names(tracee));
	char *last = strstr(found, " main ");

	if (last)
		last[strlen(" main")] = '\0';
	CHECK_TEXT(found, names);
}

TEST(frame_pointers_are_followed_only_when_valid)
{
	struct tracee *tracee = tracee_start("bare", NULL);

	if (!tracee)
		return;
	expect_stop(tracee, SIGTRAP, "leaf with_cfi through main", SP_UNWIND_COMPLETE);
	expect_stop(tracee, SIGTRAP, "leaf with_plain_frame through main", SP_UNWIND_COMPLETE);
	expect_stop(tracee, SIGTRAP, "leaf with_frame_pointer *through main", SP_UNWIND_COMPLETE);
	expect_stop(tracee, SIGTRAP, "leaf with_nothing", SP_UNWIND_NO_RULE);
	expect_stop(tracee, SIGTRAP, "leaf with_clobbered_pointer", SP_UNWIND_NO_RULE);
	expect_stop(tracee, SIGTRAP, "leaf with_zeroed_return_address", SP_UNWIND_BAD_ADDRESS);
	expect_stop(tracee, SIGTRAP, "leaf ? *through main", SP_UNWIND_COMPLETE);
	expect_stop(tracee, SIGTRAP, "leaf ? *? *through main", SP_UNWIND_COMPLETE);
	expect_stop(tracee, SIGSEGV, "? *through main", SP_UNWIND_COMPLETE);
	tracee_end(tracee);
}

struct tally {
	int walks, complete, wrong;
	int through_morestack, through_systemstack, through_c;
};

/* The main goroutine is locked to the thread, so only the scheduler can run without it. */
static void walk_go(struct tracee *tracee, struct tally *tally)
{
	bool is_complete = tracee_walk(tracee, &stack) == SP_UNWIND_COMPLETE;
	const char *names = tracee_names(tracee);
	bool reaches_main = strstr(names, "main.main runtime.main runtime.goexit");

	tally->walks++;
	tally->complete += is_complete;
	if (!is_complete && tally->walks - tally->complete < 10)
		printf("# truncated: %.200s\n", names);
	if (is_complete && !reaches_main && !strstr(names, "runtime.schedule") &&
	    !strstr(names, "runtime.park_m") && !strstr(names, "runtime.goschedImpl") &&
	    !strstr(names, "runtime.exitsyscall0") && tally->wrong++ < 10)
		printf("# wrong: %.200s\n", names);
	if (!reaches_main)
		return;
	tally->through_morestack +=
		!!strstr(names, "runtime.newstack runtime.morestack main.descend");
	tally->through_systemstack += !!strstr(names, "runtime.systemstack runtime.(*mheap).alloc");
	tally->through_c += !!strstr(names, "runtime.asmcgocall runtime.cgocall main._Cfunc_");
}

/* Walks at each of the first instructions, which grow the stack, and then at random ones. */
static struct tally walk_go_program(const char *sample)
{
	struct tracee *tracee = tracee_start(sample, NULL);
	struct tally tally = { 0 };
	int signal;

	if (!tracee)
		return tally;
	for (signal = tracee_continue(tracee, 0); signal && signal != SIGTRAP;)
		signal = tracee_continue(tracee, signal);
	for (int i = 0; i < STEPS; i++) {
		walk_go(tracee, &tally);
		signal = tracee_step(tracee, signal == SIGTRAP || signal == SIGURG ? 0 : signal);
	}
	for (int i = 0; i < SAMPLES; i++) {
		tracee_interrupt(tracee);
		walk_go(tracee, &tally);
	}
	printf("# %s: %d of %d stacks are complete\n", sample, tally.complete, tally.walks);
	CHECK(tally.complete >= tally.walks * 99 / 100);
	CHECK_EQUAL(tally.wrong, 0);
	CHECK(tally.through_morestack > 0 && tally.through_systemstack > 0);
	tracee_end(tracee);
	return tally;
}

TEST(stripped_go_program)
{
	walk_go_program("busy-go");
}

TEST(go_calls_c_which_calls_go)
{
	struct tally tally = walk_go_program("busy-cgo");

	CHECK(!tally.walks || tally.through_c > 0);
}
