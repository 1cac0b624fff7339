// SPDX-License-Identifier: GPL-2.0-or-later
/* PHP 8.2, in which the main script resumes a generator, and that yields from another. */
#include "formats/interpreters/php.h"
#include "testsuite/unit/script_processes.h"

#define TOP 0x20000

static sp_u64 string(struct interp_process *process, const char *text)
{
	return process_add_text(process, PROCESS_OBJECT(process, 24, { 4, 6 }), 24, text);
}

/* A frame of a function with one opline, in the class A if it has a name. */
static sp_u64 frame(struct interp_process *process, const char *name, sp_u32 line, sp_u64 previous)
{
	const sp_u64 opline = PROCESS_OBJECT(process, 32, { 24, line });
	const sp_u64 function =
		PROCESS_OBJECT(process, 160, { 0, 2 }, { 8, name ? string(process, name) : 0 },
			       { 16, PROCESS_OBJECT(process, 16, { 8, string(process, "A") }) },
			       { 80, 1 }, { 88, opline }, { 152, string(process, "a.php") });

	return PROCESS_OBJECT(process, 56, { 0, opline }, { 24, function }, { 40, TOP },
			      { 48, previous });
}

void make_php_process(struct interp_process *process)
{
	struct sp_php_layout *layout = (struct sp_php_layout *)process->layout;
	sp_u64 generator;

	process_init(process, 6, "cLiLc");
	*layout = (struct sp_php_layout){ .opcode_count = 80,
					  .opcodes = 88,
					  .file = 152,
					  .generator_frame = 56,
					  .generator_parent = 152,
					  .generator_placeholder = 184 };
	generator = PROCESS_OBJECT(process, 240, { 56, frame(process, "outer", 10, 0) },
				   { 152, process_alloc(process, 160) },
				   { 184 + 48, frame(process, NULL, 1, 0) });
	process_store(process, generator + 184 + 32, generator, sizeof(generator));
	layout->globals.address =
		PROCESS_OBJECT(process, 8, { 0, frame(process, "inner", 20, generator + 184) });
}
