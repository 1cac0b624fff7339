// SPDX-License-Identifier: GPL-2.0-or-later
/* Perl 5.36, in which the main program runs an eval, and that calls main::f. */
#include "formats/interpreters/perl.h"
#include "testsuite/unit/script_processes.h"

#define NEXTSTATE 200

static sp_u64 key(struct interp_process *process, const char *text)
{
	return process_add_text(process, PROCESS_OBJECT(process, 16, { 4, strlen(text) }), 8, text);
}

static sp_u64 sv(struct interp_process *process, sp_u32 flags, sp_u64 body)
{
	return PROCESS_OBJECT(process, 24, { 0, body }, { 12, flags });
}

static sp_u64 cop(struct interp_process *process, sp_u32 bits, sp_u32 line, sp_u64 sibling)
{
	return PROCESS_OBJECT(
		process, 56, { 8, sibling }, { 24, NEXTSTATE }, { 32, bits }, { 36, line },
		{ 48, process_add_text(process, process_alloc(process, 0), 0, "a.pl") });
}

/* On line 10, a block. Its only statement, on line 11, has lost its COP, and is running. */
static sp_u64 block(struct interp_process *process, sp_u64 running)
{
	const sp_u64 scope = PROCESS_OBJECT(process, 48, { 32, 0x40000 | (NEXTSTATE + 5) },
					    { 40, cop(process, 0x4000, 11, running) });

	process_store(process, running + 8, scope, sizeof(scope));
	return cop(process, 0x4000 | NEXTSTATE, 10, scope);
}

void make_perl_process(struct interp_process *process)
{
	sp_u64 stash, glob, cv, op, contexts;

	process_init(process, 4, "cLc");
	*(struct sp_perl_layout *)process->layout = (struct sp_perl_layout){
		.current_cop = 16, .context_size = 104, .context_cv = 72, .hash_aux = 32
	};
	stash = sv(process, 0x200000c, PROCESS_OBJECT(process, 64, { 32, key(process, "main") }));
	glob = sv(process, 9,
		  PROCESS_OBJECT(process, 48, { 32, key(process, "f") }, { 40, stash }));
	cv = sv(process, 13, PROCESS_OBJECT(process, 96, { 56, glob }));
	op = PROCESS_OBJECT(process, 40, { 32, 1 });
	contexts = PROCESS_OBJECT(process, 208, { 0, 11 }, { 16, cop(process, NEXTSTATE, 1, 0) },
				  { 48, op }, { 104, 9 }, { 120, cop(process, NEXTSTATE, 2, 0) },
				  { 152, op }, { 176, cv });
	process->registers[SP_X86_64_BX] = PROCESS_OBJECT(
		process, 40, { 8, op }, { 16, block(process, op) }, { 24, stash },
		{ 32, PROCESS_OBJECT(process, 40, { 0, stash }, { 8, contexts }, { 32, 1 }) });
}
