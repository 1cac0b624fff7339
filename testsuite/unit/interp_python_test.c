// SPDX-License-Identifier: GPL-2.0-or-later
/* The framework for script frames, through CPython's walker: order, names, the cache, bad data. */
#include <stdio.h>

#include "testsuite/unit/check.h"
#include "testsuite/unit/platform.h"
#include "testsuite/unit/python_process.h"

/* Eight code units on the line after the first. */
#define ONE_LINE "\xdf\x00\x00"
#define CODE(name, table) python_code(&python, name, table, sizeof(table) - 1)

static struct python_process python;

static void start(enum sp_python_frames frames, const char *native)
{
	process_forget();
	python_init(&python, frames, SP_PYTHON_LOCATIONS, native);
}

static sp_u64 call(const char *name)
{
	return python_call(&python, CODE(name, ONE_LINE), 1);
}

static const char *walk(void)
{
	return process_walk(&python.process);
}

static void set(sp_u64 address, sp_u64 value)
{
	process_store(&python.process, address, value, sizeof(value));
}

static sp_u64 start_with_one_call(const char *table, size_t size)
{
	sp_u64 code;

	start(SP_PYTHON_SHIMS, "cLc");
	python_enter(&python, 1);
	code = python_code(&python, "f", table, size);
	python_call(&python, code, 1);
	return code;
}

TEST(frames_stand_before_the_call_of_the_loop_that_runs_them)
{
	for (int frames = SP_PYTHON_ENTRY_FLAGS; frames <= SP_PYTHON_SHIMS; frames++) {
		start(frames, "cLicLc");
		python_enter(&python, 4);
		call("a");
		call("b");
		python_enter(&python, 1);
		call("d");
		CHECK_TEXT(walk(), "c d@a.py:11 L i c b@a.py:11 a@a.py:11 L c");
	}
}

static void start_frame_objects(const char *native)
{
	process_forget();
	python_init(&python, SP_PYTHON_FRAME_OBJECTS, SP_PYTHON_LNOTAB, native);
	python_call(&python, CODE("a", ""), 0);
	python_call(&python, CODE("b", ""), 0);
}

TEST(frame_objects_are_matched_by_count)
{
	start_frame_objects("LiLc");
	CHECK_TEXT(walk(), "b@a.py:10 L i a@a.py:10 L c");
	start_frame_objects("LiLiLc");
	CHECK_TEXT(walk(), "L i b@a.py:10 L i a@a.py:10 L c");
	start_frame_objects("cLc");
	CHECK_TEXT(walk(), "c b@a.py:10 a@a.py:10 L c");
	start_frame_objects("cL.");
	CHECK_TEXT(walk(), "c b@a.py:10 L a@a.py:10");
}

TEST(a_generator_that_only_passes_an_exception_on_has_no_call_of_the_loop)
{
	start_frame_objects("cLiLiLc");
	set(call("waiting") + python.layout->frame[SP_PYTHON_FRAME_FLAGS], 1);
	call("thrown");
	CHECK_TEXT(walk(), "c thrown@a.py:10 L i waiting@a.py:10 b@a.py:10 L i a@a.py:10 L c");

	start(SP_PYTHON_ENTRY_FLAGS, "cLiLc");
	python_enter(&python, 3);
	call("a");
	set(call("waiting") + python.layout->frame[SP_PYTHON_FRAME_FLAGS],
	    1ULL << python.layout->owner_bit | 1ULL << python.layout->entry_bit);
	python_enter(&python, 1);
	call("thrown");
	CHECK_TEXT(walk(), "c thrown@a.py:11 L i waiting@a.py:11 a@a.py:11 L c");
}

TEST(a_truncated_native_stack_keeps_the_outer_script_frames)
{
	start(SP_PYTHON_SHIMS, "cc.");
	python_enter(&python, 6);
	call("a");
	CHECK_TEXT(walk(), "c c a@a.py:11");
}

TEST(a_record_that_is_not_filled_in_yet_is_passed_over)
{
	start(SP_PYTHON_ENTRY_FLAGS, "LiLc");
	python_enter(&python, 2);
	call("a");
	python_enter(&python, 0);
	call("b");
	set(python.record, 0xdead0000);
	CHECK_TEXT(walk(), "L i a@a.py:11 L c");
}

TEST(a_loop_with_no_frames_is_marked)
{
	start(SP_PYTHON_SHIMS, "cLiLc");
	CHECK_TEXT(walk(), "c ?3 L i L c");
	python_enter(&python, 1);
	call("a");
	CHECK_TEXT(walk(), "c a@a.py:11 L i ?3 L c");
}

TEST(another_threads_frames_are_never_shown)
{
	start_with_one_call(ONE_LINE, 3);
	CHECK_TEXT(walk(), "c f@a.py:11 L c");
	set(python.state + python.layout->thread[SP_PYTHON_THREAD_ID], 0x100000);
	CHECK_TEXT(walk(), "c ?3 L c");
}

static void check_lines(enum sp_python_lines lines, const char *table, size_t size,
			const char *expected)
{
	char found[64] = "";

	for (int unit = 0; unit < 6; unit++) {
		python_init(&python, SP_PYTHON_SHIMS, lines, "cLc");
		process_forget();
		python_enter(&python, 1);
		python_call(&python, python_code(&python, "f", table, size), unit);
		snprintf(found + strlen(found), sizeof(found) - strlen(found), "%.*s",
			 (int)strcspn(strchr(walk(), ':'), " "), strchr(walk(), ':'));
	}
	CHECK_TEXT(found, expected);
}

TEST(each_kind_of_line_table_is_decoded)
{
	check_lines(SP_PYTHON_LNOTAB, "\x02\x01\x04\x7f\x00\x02\x02\xfe", 8,
		    ":10:11:11:140:138:138");
	check_lines(SP_PYTHON_LINETABLE, "\x02\x01\x02\x80\x00\x7f\x04\x02\x04\xfe", 10,
		    ":11:0:140:140:138:138");
	/* The short form, one line on, no location, 100 lines on, and the long form 3 lines back.
	 */
	check_lines(SP_PYTHON_LOCATIONS, "\x80\x00\xd8\x01\x02\xf8\xe8\x48\x03\xf1\x07\x00\x01\x01",
		    14, ":10:11:0:111:108:108");
}

TEST(a_frame_that_is_being_set_up_is_hidden)
{
	const sp_u64 code = start_with_one_call(ONE_LINE, 3);

	process_store(&python.process, code + python.layout->code_first_traceable, 2, 4);
	CHECK_TEXT(walk(), "c L c");
}

TEST(names_become_utf8)
{
	static const sp_u16 wide[] = { 0x4e2d, 0xdcff, 0xd800, 0 };
	static const sp_u32 wider[] = { 0x1f600, 0x7fffffff };
	const sp_u64 code = start_with_one_call(ONE_LINE, 3);

	set(code + python.layout->code_name, python_string(&python, "caf\xe9", 4, 1));
	CHECK_TEXT(walk(), "c caf\xc3\xa9@a.py:11 L c");
	set(code + python.layout->code_name, python_string(&python, wide, 4, 2));
	CHECK_TEXT(walk(), "c \xe4\xb8\xad\xff\xef\xbf\xbd?@a.py:11 L c");
	set(code + python.layout->code_name, python_string(&python, wider, 2, 4));
	CHECK_TEXT(walk(), "c \xf0\x9f\x98\x80\xef\xbf\xbd@a.py:11 L c");
}

TEST(a_long_name_is_shortened)
{
	const sp_u64 code = start_with_one_call(ONE_LINE, 3);
	char name[2 * SP_INTERP_TEXT_SIZE];

	memset(name, 'x', sizeof(name));
	set(code + python.layout->code_name, python_string(&python, name, sizeof(name), 1));
	CHECK(strstr(walk(), "xxx...@a.py:11"));
	CHECK_EQUAL(strcspn(walk(), "@"), strlen("c ") + SP_INTERP_TEXT_SIZE - 1);
}

/* Each process is built at the same addresses, and the cache is kept. */
static const char *walk_rebuilt(const char *name, const char *table, const char *file)
{
	sp_u64 code;

	python_init(&python, SP_PYTHON_SHIMS, SP_PYTHON_LOCATIONS, "cLc");
	python_enter(&python, 1);
	code = python_code(&python, name, table, 3);
	set(code + python.layout->code_file, python_string(&python, file, strlen(file), 1));
	python_call(&python, code, 1);
	return walk();
}

static void check_reuse(bool has_hashes)
{
	unsigned first_reads;

	process_forget();
	python.has_hashes = has_hashes;
	CHECK_TEXT(walk_rebuilt("f", ONE_LINE, "a.py"), "c f@a.py:11 L c");
	first_reads = process_reads;
	CHECK_TEXT(walk(), "c f@a.py:11 L c");
	CHECK(process_reads + 10 < first_reads);
	CHECK_TEXT(walk_rebuilt("g", ONE_LINE, "a.py"), "c g@a.py:11 L c");
	CHECK_TEXT(walk_rebuilt("g", "\xe7\x00\x00", "a.py"), "c g@a.py:12 L c");
	CHECK_TEXT(walk_rebuilt("g", "\xe7\x00\x00", "b.py"), "c g@b.py:12 L c");
}

TEST(the_cache_notices_other_code_at_the_same_addresses)
{
	check_reuse(true);
	check_reuse(false);
}

TEST(memory_is_steady_while_code_comes_and_goes)
{
	sp_size most = 0;
	char name[16];

	for (int i = 0; i < 20000; i++) {
		snprintf(name, sizeof(name), "f%d", i);
		walk_rebuilt(name, ONE_LINE, "a.py");
		most = unit_allocated > most ? unit_allocated : most;
		if (i % 500 == 0) {
			sp_interp_cache_collect();
			sp_backtraces_collect();
		}
	}
	CHECK(most < 150000);
	process_forget();
	CHECK_EQUAL(unit_allocated, 0);
}

TEST(one_bad_frame_is_marked_and_the_walk_goes_on)
{
	sp_u64 frame;

	start(SP_PYTHON_SHIMS, "cLc");
	python_enter(&python, 1);
	call("a");
	frame = call("b");
	call("d");
	set(frame + python.layout->frame[SP_PYTHON_FRAME_CODE], python.state);
	CHECK_TEXT(walk(), "c d@a.py:11 ?2 a@a.py:11 L c");
	set(frame + python.layout->frame[SP_PYTHON_FRAME_CODE], 0xdead0000);
	CHECK_TEXT(walk(), "c d@a.py:11 ?1 a@a.py:11 L c");
}

TEST(cycles_end)
{
	const sp_u64 code = start_with_one_call(ONE_LINE, 3);

	set(python.top + python.layout->frame[SP_PYTHON_FRAME_PREVIOUS], python.top);
	CHECK(strstr(walk(), "f@a.py:11 ?4 L c"));
	process_store(&python.process, code + python.layout->code_first_traceable, 2, 4);
	CHECK_TEXT(walk(), "c ?5 L c");
	start(SP_PYTHON_SHIMS, "cLc");
	set(python.state + python.layout->thread[SP_PYTHON_THREAD_NEXT], python.state);
	CHECK_TEXT(walk(), "c ?5 L c");
}

TEST(names_that_cannot_be_stored_are_marked)
{
	start_with_one_call(ONE_LINE, 3);
	unit_budget = 0;
	CHECK_TEXT(walk(), "c ?6 L c");
	unit_budget = ~(sp_size)0;
	CHECK_TEXT(walk(), "c f@a.py:11 L c");
}

TEST(a_stored_backtrace_keeps_its_names_and_has_native_text)
{
	struct sp_context *c = unit_begin(0);
	const sp_u64 addresses[] = { 0x10, 0x20, 0x20 };
	struct sp_unwind_frame frames[] = { { 1, 2, 0 }, { 0, 0, SP_FRAME_SCRIPT }, { 2, 2, 0 } };
	const struct sp_stack stack = { frames, addresses, 3, SP_UNWIND_COMPLETE,
					.has_script_frames = true };
	sp_string first, second;
	char text[32];

	frames[1].offset = (unsigned long)sp_script_frame_intern(c, 1, "f", "a.py", 1);
	first = sp_backtrace_intern(c, &stack, &(struct sp_origin){ 0 });
	frames[1].offset = (unsigned long)sp_script_frame_intern(c, 1, "f", "a.py", 2);
	second = sp_backtrace_intern(c, &stack, &(struct sp_origin){ 0 });
	CHECK(first.stack != second.stack);
	text[sp_backtrace_text(first.backtrace, text, sizeof(text) - 1)] = '\0';
	CHECK_TEXT(text, "0x10 0x20 ");
	sp_backtrace_get(first.backtrace);
	process_forget();
	CHECK_TEXT(sp_script_frame_of(&first.backtrace->frames->frames[1])->names, "f");
	sp_backtrace_drop(first.backtrace);
	process_forget();
	CHECK_EQUAL(unit_allocated, 0);
}
