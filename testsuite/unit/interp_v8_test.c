// SPDX-License-Identifier: GPL-2.0-or-later
/* V8's walker, in the states that a real one passes through too quickly for a case to see. */
#include "testsuite/unit/check.h"
#include "testsuite/unit/v8_process.h"

#define OUTER "outer@a.js:3 g "
#define MAIN "main@a.js:2 g c"

static struct v8_process v8;

static void start(enum v8_tier tier)
{
	process_forget();
	v8_init(&v8, tier);
}

TEST(optimized_code_has_its_inlined_functions_also_once_it_is_deoptimized)
{
	for (enum v8_tier tier = V8_MAGLEV; tier <= V8_TURBOFAN; tier++) {
		start(tier);
		CHECK_TEXT(process_walk(&v8.process), "c inner@a.js:4 " OUTER MAIN);
		process_return_to(&v8.process, 1, v8.deopt_exit);
		CHECK_TEXT(process_walk(&v8.process), "c inner@a.js:4 " OUTER MAIN);
	}
}

TEST(inlined_functions_that_are_unknown_are_marked)
{
	start(V8_TURBOFAN);
	process_return_to(&v8.process, 1, v8.deopt_exit + 8);
	CHECK_TEXT(process_walk(&v8.process), "c ?2 outer@a.js:0 g " MAIN);
	/* Nor is the code itself found from here. */
	process_return_to(&v8.process, 1, process_stack_at(9));
	CHECK_TEXT(process_walk(&v8.process), "c ?2 outer@a.js:3 g " MAIN);
}

TEST(an_object_that_has_moved_is_followed)
{
	start(V8_BASELINE);
	CHECK_TEXT(process_walk(&v8.process), "c " OUTER MAIN);
	v8_set(&v8, v8_move(&v8, v8.main), 16, v8_string(&v8, "moved"));
	CHECK_TEXT(process_walk(&v8.process), "c " OUTER "moved@a.js:2 g c");
}

TEST(a_text_that_is_not_resident_costs_only_the_line)
{
	start(V8_BASELINE);
	v8_set(&v8, v8.script, 8, 0x100001);
	CHECK_TEXT(process_walk(&v8.process), "c outer@a.js:0 g main@a.js:0 g c");
}

TEST(a_function_that_cannot_be_read_is_marked)
{
	start(V8_BASELINE);
	v8_set(&v8, v8.main, 0, 0x100001);
	CHECK_TEXT(process_walk(&v8.process), "c " OUTER "?1 g c");
}
