// SPDX-License-Identifier: GPL-2.0-or-later
/* The fuzzer's seeds are whole stacks, so that its changes to them reach all of each walker. */
#include <stdio.h>

#include "formats/interpreters/ruby.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/script_processes.h"

static struct interp_process process;

static const char *walk(void)
{
	process_forget();
	return process_walk(&process);
}

TEST(luajit)
{
	struct sp_interp_step step = { .sp = process_stack_at(0) };

	make_luajit_process(&process, false);
	CHECK_TEXT(walk(), "c f@a.lua:11 main chunk@a.lua:2 L c");
	CHECK(!process_unwind(&process, &step));
	make_luajit_process(&process, true);
	CHECK_TEXT(walk(), "g f@a.lua:0 main chunk@a.lua:2 L c");
	CHECK(process_unwind(&process, &step) && step.sp == process_stack_at(1));
}

/* The same frames, beside another native stack. */
static const char *walk_beside(const char *native)
{
	snprintf(process.native, sizeof(process.native), "%s", native);
	return walk();
}

TEST(lua)
{
	make_lua_process(&process);
	CHECK_TEXT(walk(), "c <function:10>@a.lua:12 L i f@a.lua:12 main chunk@a.lua:2 L c");
}

TEST(a_loop_whose_lua_function_has_returned_is_passed)
{
	make_lua_process(&process);
	process_store(&process, process.registers[SP_X86_64_R15] + 88, process_stack_at(5), 8);
	CHECK_TEXT(walk_beside("LiLiLc"),
		   "L i <function:10>@a.lua:12 L i f@a.lua:12 main chunk@a.lua:2 L c");
}

TEST(luas_outer_frames_lie_beyond_a_truncated_stack)
{
	make_lua_process(&process);
	CHECK_TEXT(walk_beside("cLi."),
		   "c <function:10>@a.lua:12 L i f@a.lua:12 main chunk@a.lua:2");
}

TEST(perl)
{
	make_perl_process(&process);
	CHECK_TEXT(walk(), "c main::f@a.pl:11 (eval)@a.pl:2 (main)@a.pl:1 L c");
}

TEST(ruby)
{
	make_ruby_process(&process);
	CHECK_TEXT(walk(), "c block@a.rb:10 L i each@:0 <main>@a.rb:2 L c");
}

TEST(a_loop_or_a_mark_without_the_other_shifts_no_frames)
{
	make_ruby_process(&process);
	CHECK_TEXT(walk_beside("LiLiLc"), "L i block@a.rb:10 L i each@:0 <main>@a.rb:2 L c");
	CHECK_TEXT(walk_beside("iLc"), "i block@a.rb:10 each@:0 <main>@a.rb:2 L c");
}

TEST(ruby_frames_of_another_size_are_marked)
{
	make_ruby_process(&process);
	((struct sp_ruby_layout *)process.layout)->frame_size = 64;
	CHECK_TEXT(walk(), "c ?2 L i L c");
}

TEST(php)
{
	make_php_process(&process);
	CHECK_TEXT(walk(), "c A::inner@a.php:20 L i A::outer@a.php:10 {main}@a.php:1 L c");
}
