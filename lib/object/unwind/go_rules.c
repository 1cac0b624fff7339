// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules for Go code. Its runtime's table is used rather than its .debug_frame, since it survives
 * stripping and also tells which functions switch stacks.
 */
#include "lib/object/unwind/compiler.h"

#include <string.h>

#include "lib/object/go.h"

static bool is_named(const struct go_function *function, const char *name)
{
	return !strcmp(function->name, name);
}

/* The runtime interrupts a goroutine by making it look as if it had called one of these. */
static uint32_t rule_of_interruption(struct compiler *compiler, int size)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, architecture->sp, size);
	program_begin_clause(&program, SP_OP_CLAUSE_SAVED_AT, architecture->pc);
	program_add(&program, SP_OP_CFA, 0, -architecture->word_size);
	return rule_of_program(compiler, SP_RULE_SIGNAL, &program);
}

static uint32_t choose_rule(struct compiler *compiler, const struct go_function *function,
			    int frame_size)
{
	int size = (int)((unsigned)frame_size + compiler->architecture->word_size);
	struct sp_unwind_rule rule = { .kind = SP_RULE_FROM_SP, .offset = size, .return_slot = -1 };

	if (is_named(function, "runtime.asyncPreempt") || is_named(function, "runtime.sigpanic0"))
		return rule_of_interruption(compiler, size);
	/* These two leave their goroutine for good and start the scheduler's stack afresh. */
	if (is_named(function, "runtime.mcall") || is_named(function, "runtime.morestack"))
		return rule_of_kind(compiler, SP_RULE_ROOT);
	if (function->is_root && !is_named(function, "runtime.sigtramp"))
		return rule_of_kind(compiler, SP_RULE_ROOT);
	if (function->switches_stacks)
		return rule_of_kind(compiler, SP_RULE_STACK_SWITCH);
	if (frame_size && compiler->machine == SP_UNWIND_X86_64)
		rule.fp_slot = -2;
	return rule_number(compiler, &rule);
}

static void add_function(struct compiler *compiler, row_list *rows, struct go_function *function)
{
	size_t available;
	const uint8_t *code = object_bytes_at(compiler->object, function->start, &available);
	uint64_t start = function->start, end = start;
	int frame_size = -1;

	/* The signal trampoline is recognised later, by its code. */
	if (!code || function->end - start > available ||
	    !strncmp(function->name, "runtime.sigreturn", strlen("runtime.sigreturn")))
		return;

	uint64_t to_offset = (code - compiler->object->image) - start;

	if (rows->count && start + to_offset < rows->items[rows->count - 1].end)
		return;
	while (go_next_frame_size(&function->frame_sizes, &end, &frame_size) &&
	       end <= function->end) {
		rows_add(rows, start + to_offset, end + to_offset,
			 choose_rule(compiler, function, frame_size));
		start = end;
	}
}

row_list rows_from_go(struct compiler *compiler)
{
	struct go_table table = go_table_open(compiler->object);
	struct go_function function;
	row_list rows = { 0 };

	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function))
			add_function(compiler, &rows, &function);
	return rows;
}
