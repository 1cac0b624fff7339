// SPDX-License-Identifier: GPL-2.0-or-later
/* The fuzzer's seeds are whole stacks, so that its changes to them reach all of each walker. */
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

TEST(lua)
{
	make_lua_process(&process);
	CHECK_TEXT(walk(), "c <function:10>@a.lua:12 L i f@a.lua:12 main chunk@a.lua:2 L c");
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

TEST(php)
{
	make_php_process(&process);
	CHECK_TEXT(walk(), "c A::inner@a.php:20 L i A::outer@a.php:10 {main}@a.php:1 L c");
}
