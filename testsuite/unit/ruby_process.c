// SPDX-License-Identifier: GPL-2.0-or-later
/* Ruby 3.4, in which <main> calls a method in C, and that yields to a block. */
#include "formats/interpreters/ruby.h"
#include "testsuite/unit/script_processes.h"

#define FINISH 0x20

static sp_u64 string(struct interp_process *process, const char *text)
{
	return process_add_text(process, PROCESS_OBJECT(process, 24, { 0, 5 }), 24, text);
}

static sp_u64 array(struct interp_process *process, size_t index, sp_u64 element)
{
	return PROCESS_OBJECT(process, 24 + index * 8, { 0, 0x2007 }, { 16 + index * 8, element });
}

/* It has 100 words of code at address 0, and a second line from word 60 on. */
static sp_u64 iseq(struct interp_process *process, const char *label, sp_u32 line)
{
	const sp_u64 index = PROCESS_OBJECT(process, 128, { 0, 1 }, { 48, 1 }, { 64, 1 << 6 });
	const sp_u64 body = PROCESS_OBJECT(
		process, 168, { 4, 100 }, { 64, array(process, 0, string(process, "a.rb")) },
		{ 80, string(process, label) },
		{ 112, PROCESS_OBJECT(process, 24, { 0, line }, { 12, line + 1 }) }, { 128, 2 },
		{ 136, index });

	return PROCESS_OBJECT(process, 24, { 0, 0x701a }, { 16, body });
}

static sp_u64 environment(struct interp_process *process, sp_u64 flags, sp_u64 entry)
{
	return PROCESS_OBJECT(process, 24, { 0, entry }, { 16, flags }) + 16;
}

void make_ruby_process(struct interp_process *process)
{
	struct sp_ruby_layout *layout = (struct sp_ruby_layout *)process->layout;
	sp_u64 entry, frames;

	process_init(process, 5, "cLiLc");
	*layout = (struct sp_ruby_layout){ 56, 112, 12, 24, .parent = 160 };
	layout->symbols.address = PROCESS_OBJECT(
		process, 24, { 16, array(process, 0, array(process, 2, string(process, "each"))) });
	entry = PROCESS_OBJECT(process, 24, { 0, 0x601a },
			       { 16, PROCESS_OBJECT(process, 40, { 32, 1 }) });
	frames = PROCESS_OBJECT(process, 224, { 0, 8 }, { 16, iseq(process, "block", 10) },
				{ 32, environment(process, FINISH, 0) },
				{ 88, environment(process, 0x55550081, entry) }, { 112, 560 },
				{ 128, iseq(process, "<main>", 1) },
				{ 144, environment(process, FINISH, 0) });
	process_store(process, process_stack_at(1),
		      PROCESS_OBJECT(process, 32, { 0, frames }, { 8, 28 }, { 16, frames },
				     { 24, process_stack_at(1) + 8 }),
		      sizeof(sp_u64));
}
