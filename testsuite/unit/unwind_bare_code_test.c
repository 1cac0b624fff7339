// SPDX-License-Identifier: GPL-2.0-or-later
/* Stacks through code without CFI: hand-written, generated, and Go's. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/tracee.h"

#define SAMPLES 2000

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

TEST(frame_pointers_are_followed_only_when_sound)
{
	struct tracee *tracee = tracee_start("bare", NULL);

	if (!tracee)
		return;
	expect_stop(tracee, SIGTRAP, "leaf with_cfi through main", SP_UNWIND_ROOT);
	expect_stop(tracee, SIGTRAP, "leaf with_frame_pointer *through main", SP_UNWIND_ROOT);
	expect_stop(tracee, SIGTRAP, "leaf with_nothing", SP_UNWIND_NO_RULE);
	expect_stop(tracee, SIGTRAP, "leaf with_clobbered_pointer", SP_UNWIND_NO_RULE);
	expect_stop(tracee, SIGTRAP, "leaf ? *through main", SP_UNWIND_ROOT);
	expect_stop(tracee, SIGSEGV, "? *through main", SP_UNWIND_ROOT);
	tracee_end(tracee);
}

TEST(stripped_go_program)
{
	struct tracee *tracee = tracee_start("busy-go", NULL);
	int whole = 0, signal;

	if (!tracee)
		return;
	for (signal = tracee_continue(tracee, 0); signal && signal != SIGTRAP;)
		signal = tracee_continue(tracee, signal);
	CHECK_EQUAL(tracee_walk(tracee, &stack), SP_UNWIND_ROOT);
	CHECK(strstr(tracee_names(tracee), " main.main runtime.main runtime.goexit"));
	for (int i = 0; i < SAMPLES; i++) {
		tracee_interrupt(tracee);
		if (tracee_walk(tracee, &stack) == SP_UNWIND_ROOT)
			whole++;
		else if (i - whole < 10)
			printf("# cut: %.200s\n", tracee_names(tracee));
	}
	printf("# %d of %d samples are whole\n", whole, SAMPLES);
	CHECK(whole >= SAMPLES * 97 / 100);
	tracee_end(tracee);
}
