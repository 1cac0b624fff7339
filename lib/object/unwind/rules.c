// SPDX-License-Identifier: GPL-2.0-or-later
/* Interns a table's rules and programs, so that each distinct one is stored once. */
#include "lib/object/unwind/compiler.h"

#include <libiberty/hashtab.h>
#include <string.h>

#define MAX_OPERATIONS (1 << 20)
#define UNUSABLE_RULE 1

/* The `offset` of a program's rule is 0 here, and its operations follow the entry. */
struct entry {
	struct sp_unwind_rule rule;
	const struct sp_unwind_operation *operations;
	size_t program_size;
	uint32_t number;
};

static hashval_t hash_entry(const void *item)
{
	const struct entry *entry = item;
	uint64_t words[2];

	memcpy(words, &entry->rule, sizeof(words));

	hashval_t hash = ((words[0] * 0x9e3779b97f4a7c15 + words[1]) * 0x9e3779b97f4a7c15) >> 32;

	return entry->program_size ? iterative_hash(entry->operations, entry->program_size, hash)
				   : hash;
}

static int equal_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return !memcmp(&a->rule, &b->rule, sizeof(a->rule)) && a->program_size == b->program_size &&
	       (!a->program_size || !memcmp(a->operations, b->operations, a->program_size));
}

static uint32_t intern(struct compiler *compiler, const struct entry *wanted)
{
	struct entry *entry = htab_find(compiler->rule_numbers, wanted);
	size_t length = wanted->program_size / sizeof(*wanted->operations);
	struct sp_unwind_rule rule = wanted->rule;

	if (entry)
		return entry->number;
	if (compiler->rules.count == SP_UNWIND_MAX_RULES ||
	    compiler->operations.count + length > MAX_OPERATIONS)
		return UNUSABLE_RULE;
	entry = must_alloc(sizeof(*entry) + wanted->program_size);
	*entry = *wanted;
	entry->number = compiler->rules.count;
	if (length) {
		entry->operations = memcpy(entry + 1, wanted->operations, wanted->program_size);
		rule.offset = (int)compiler->operations.count;
	}
	for (size_t i = 0; i < length; i++)
		array_push(&compiler->operations, wanted->operations[i]);
	array_push(&compiler->rules, rule);
	*htab_find_slot(compiler->rule_numbers, entry, INSERT) = entry;
	return entry->number;
}

uint32_t rule_number(struct compiler *compiler, const struct sp_unwind_rule *rule)
{
	return intern(compiler, &(struct entry){ .rule = *rule });
}

uint32_t rule_of_kind(struct compiler *compiler, enum sp_unwind_rule_kind kind)
{
	return rule_number(compiler, &(struct sp_unwind_rule){ .kind = kind });
}

static void append(struct rule_program *program, struct sp_unwind_operation operation)
{
	if (program->length < MAX_PROGRAM_LENGTH)
		program->operations[program->length] = operation;
	program->length++;
}

uint32_t rule_of_program(struct compiler *compiler, enum sp_unwind_rule_kind kind,
			 struct rule_program *program)
{
	append(program, (struct sp_unwind_operation){ .code = SP_OP_END });
	if (program->length > MAX_PROGRAM_LENGTH)
		return UNUSABLE_RULE;

	struct entry entry = {
		.rule.kind = kind,
		.operations = program->operations,
		.program_size = program->length * sizeof(*program->operations),
	};

	return intern(compiler, &entry);
}

void program_begin_clause(struct rule_program *program, enum sp_unwind_opcode code, unsigned reg)
{
	program->clause = program->length;
	append(program, (struct sp_unwind_operation){ .code = code, .reg = reg });
}

void program_add(struct rule_program *program, enum sp_unwind_opcode code, unsigned reg,
		 int operand)
{
	append(program, (struct sp_unwind_operation){ code, reg, operand });
	if (program->length <= MAX_PROGRAM_LENGTH)
		program->operations[program->clause].operand++;
}

void rules_begin(struct compiler *compiler)
{
	compiler->rule_numbers = htab_create(1024, hash_entry, equal_entries, free);
	rule_of_kind(compiler, SP_RULE_NONE);
	rule_of_kind(compiler, SP_RULE_UNUSABLE);
}

void rules_end(struct compiler *compiler)
{
	htab_delete(compiler->rule_numbers);
	free(compiler->rules.items);
	free(compiler->operations.items);
}
