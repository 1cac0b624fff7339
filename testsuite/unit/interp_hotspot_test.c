// SPDX-License-Identifier: GPL-2.0-or-later
/* HotSpot's walker, in the states that a real one passes through too quickly for a case to see. */
#include "testsuite/unit/check.h"
#include "testsuite/unit/hotspot_process.h"

#define COMPILED "App.inner@App.java:30 App.outer@App.java:21 g "
#define INTERPRETED "App.main@App.java:11 g "

static struct hotspot_process hotspot;
static struct interp_process *const process = &hotspot.process;

static void start(void)
{
	process_forget();
	hotspot_init(&hotspot);
}

/* The caller's sp, or 0 if the stack is truncated. */
static sp_u64 unwind(sp_u64 pc, sp_u64 sp, bool is_interrupted)
{
	struct sp_interp_step step = { .pc = pc, .sp = sp, .is_interrupted = is_interrupted };

	return CHECK(process_unwind(process, &step)) && !step.is_lost ? step.sp : 0;
}

TEST(a_deoptimized_frame_has_its_original_address)
{
	start();
	CHECK_TEXT(process_walk(process), "c " COMPILED INTERPRETED "c");
	process_return_to(process, 1, hotspot.deopt_handler);
	process_store(process, process_stack_at(1), hotspot.compiled_pc, sizeof(sp_u64));
	CHECK_TEXT(process_walk(process), "c " COMPILED INTERPRETED "c");
}

TEST(a_method_in_the_place_of_another_has_its_own_name)
{
	start();
	process_walk(process);
	hotspot_rename(&hotspot, hotspot.inner, "other");
	CHECK_TEXT(process_walk(process),
		   "c App.other@App.java:30 App.outer@App.java:21 g " INTERPRETED "c");
}

TEST(freed_code_is_marked_and_ends_the_stack)
{
	start();
	CHECK_EQUAL(unwind(hotspot.compiled_pc, process_stack_at(1), false), process_stack_at(2));
	process_store(process, hotspot.segment_map, 0xff, 1);
	CHECK_EQUAL(unwind(hotspot.compiled_pc, process_stack_at(1), false), 0);
	CHECK_TEXT(process_walk(process), "c ?2 g " INTERPRETED "c");
}

TEST(generated_code_ends_the_stack_if_the_code_cache_cannot_be_read)
{
	start();
	((struct sp_hotspot_layout *)process->layout)->entries = 0x100000;
	CHECK_EQUAL(unwind(hotspot.compiled_pc, process_stack_at(1), false), 0);
}

TEST(what_compiled_code_has_pushed_is_skipped)
{
	/* push rbx; call; pop rdi; pop rdi; test edi, edi */
	static const char code[] = "\x53\xe8\0\0\0\0\x5f\x5f\x85\xff";
	static const int pushed[][2] = { { 0, 8 }, { 1, 16 }, { 6, 16 }, { 7, 8 }, { 8, 0 } };

	start();
	process_write(process, hotspot.compiled_pc, code, sizeof(code));
	for (size_t i = 0; i < sizeof(pushed) / sizeof(*pushed); i++)
		CHECK_EQUAL(unwind(hotspot.compiled_pc + pushed[i][0],
				   process_stack_at(1) - pushed[i][1], true),
			    process_stack_at(2));
}

TEST(the_frame_pointer_of_a_caller_is_not_followed)
{
	start();
	process_store(process, hotspot.fp + sizeof(sp_u64), hotspot.compiled_pc, sizeof(sp_u64));
	process_store(process, hotspot.fp - sizeof(sp_u64), process_stack_at(3), sizeof(sp_u64));
	CHECK_EQUAL(unwind(hotspot.interpreted_pc, process_stack_at(2), false),
		    process_stack_at(3));
	/* That frame is calling a method, so it cannot be the one that was interrupted. */
	CHECK_EQUAL(unwind(hotspot.interpreted_pc, process_stack_at(0), true), 0);
}
