// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a frame's layout into a rule: slots where they suffice, else a program. */
#include "lib/object/unwind/compiler.h"

#include <limits.h>

signed char *rule_slot(const struct sp_unwind_architecture *architecture,
		       struct sp_unwind_rule *rule, unsigned number)
{
	if (number == architecture->pc)
		return &rule->return_slot;
	if (number == architecture->fp)
		return &rule->fp_slot;
	for (unsigned i = 0; i < architecture->preserved_count; i++) {
		if (architecture->preserved[i] == number) {
			rule->saved |= 1U << i;
			return &rule->slots[i];
		}
	}
	return NULL;
}

static bool fill_slots(const struct sp_unwind_architecture *architecture,
		       const struct frame_layout *layout, struct sp_unwind_rule *rule)
{
	if (layout->is_signal || layout->lost || layout->anchored || layout->loads_cfa ||
	    layout->follows_clone || !layout->saved_at[architecture->pc] ||
	    layout->saved_at[architecture->sp] ||
	    (layout->base != architecture->sp && layout->base != architecture->fp))
		return false;
	rule->kind = layout->base == architecture->sp ? SP_RULE_FROM_SP : SP_RULE_FROM_FP;
	rule->offset = layout->size;
	for (unsigned number = 0; number < architecture->register_count; number++) {
		int offset = layout->saved_at[number], words = offset / architecture->word_size;
		/* The caller cannot count on a register that has no slot. */
		signed char *slot = offset ? rule_slot(architecture, rule, number) : NULL;

		if (slot && (offset % architecture->word_size || abs(words) > SCHAR_MAX))
			return false;
		if (slot)
			*slot = (signed char)words;
	}
	return true;
}

/* pc = ax ? *(CFA + offset) : 0. On both x86 machines, ax is register 0. */
static void add_clone_clause(struct rule_program *program,
			     const struct sp_unwind_architecture *architecture, int offset)
{
	program_begin_clause(program, SP_OP_CLAUSE_VALUE, architecture->pc);
	program_add(program, SP_OP_REGISTER, SP_X86_64_AX, 0);
	program_add(program, SP_OP_JUMP_IF, 0, 4);
	program_add(program, SP_OP_CONSTANT, 0, 0);
	program_add(program, SP_OP_JUMP, 0, 6);
	program_add(program, SP_OP_CFA, 0, offset);
	program_add(program, SP_OP_LOAD, 0, architecture->word_size);
}

static uint32_t compile_program(struct compiler *compiler, const struct frame_layout *layout)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, layout->base, layout->size);
	if (layout->loads_cfa)
		program_add(&program, SP_OP_LOAD, 0, architecture->word_size);
	for (unsigned number = 0; number < architecture->register_count; number++) {
		if (number == architecture->pc && layout->follows_clone) {
			add_clone_clause(&program, architecture, layout->saved_at[number]);
		} else if (layout->lost >> number & 1) {
			program_begin_clause(&program, SP_OP_CLAUSE_VALUE, number);
		} else if (layout->anchored >> number & 1) {
			program_begin_clause(&program, SP_OP_CLAUSE_SAVED_AT, number);
			program_add(&program, SP_OP_REGISTER, layout->anchor,
				    layout->saved_at[number]);
		} else if (layout->saved_at[number]) {
			program_begin_clause(&program, SP_OP_CLAUSE_SAVED_AT, number);
			program_add(&program, SP_OP_CFA, 0, layout->saved_at[number]);
		} else if (number == architecture->pc) {
			program_begin_clause(&program, SP_OP_CLAUSE_VALUE, number);
			program_add(&program, SP_OP_REGISTER, architecture->link, 0);
		}
	}
	return rule_of_program(compiler, layout->is_signal ? SP_RULE_SIGNAL : SP_RULE_PROGRAM,
			       &program);
}

uint32_t rule_of_layout(struct compiler *compiler, struct frame_layout layout)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct sp_unwind_rule rule = { 0 };

	if (!layout.saved_at[architecture->pc]) {
		layout.saved_at[architecture->pc] = layout.saved_at[architecture->link];
		layout.saved_at[architecture->link] = 0;
	}
	if (!fill_slots(architecture, &layout, &rule)) {
		uint32_t number = compile_program(compiler, &layout);

		if (!layout.holds_at_calls_only)
			return number;
		rule = compiler->rules.items[number];
	}
	rule.holds_at_calls_only = layout.holds_at_calls_only;
	return rule_number(compiler, &rule);
}

uint32_t rule_of_frame_size(struct compiler *compiler, int size)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct frame_layout layout = { .base = architecture->sp, .size = size };

	if (!architecture->link) {
		layout.size += architecture->word_size;
		layout.saved_at[architecture->pc] = -architecture->word_size;
	}
	return rule_of_layout(compiler, layout);
}
