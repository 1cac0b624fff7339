// SPDX-License-Identifier: GPL-2.0-or-later
/* Validates and searches unwind tables. */
#include "formats/unwind_table.h"

#include "formats/freestanding.h"
#include "formats/machine.h"

static bool part_fits(const struct sp_unwind_table *table, sp_u32 start, sp_u64 count,
		      sp_u32 item_size, sp_u32 alignment)
{
	return start >= sizeof(*table) && start % alignment == 0 &&
	       start + count * item_size <= table->size;
}

static bool parts_fit(const struct sp_unwind_table *table)
{
	return part_fits(table, table->rules, table->rule_count, sizeof(struct sp_unwind_rule),
			 4) &&
	       part_fits(table, table->operations, table->operation_count,
			 sizeof(struct sp_unwind_operation), 4) &&
	       part_fits(table, table->index, table->block_count + 1ULL, 4, 4) &&
	       part_fits(table, table->row_rules, table->row_count, 2, 2) &&
	       part_fits(table, table->row_starts, table->row_count, 1, 1);
}

static bool rows_are_valid(const struct sp_unwind_table *table)
{
	const sp_u32 *index = SP_UNWIND_PART(table, index);
	const sp_u16 *rules = SP_UNWIND_PART(table, row_rules);
	const sp_u8 *starts = SP_UNWIND_PART(table, row_starts);

	if (index[0] || index[table->block_count] != table->row_count)
		return false;
	for (sp_u32 block = 0; block < table->block_count; block++) {
		if (index[block] > index[block + 1] || index[block + 1] > table->row_count)
			return false;
		for (sp_u32 row = index[block]; row < index[block + 1]; row++)
			if (rules[row] >= table->rule_count ||
			    (row > index[block] && starts[row] <= starts[row - 1]))
				return false;
	}
	return true;
}

static bool starts_clause(const struct sp_unwind_operation *operation)
{
	return operation->code >= SP_OP_CLAUSE_CFA && operation->code <= SP_OP_CLAUSE_VALUE;
}

static bool expression_is_valid(const struct sp_unwind_architecture *architecture,
				const struct sp_unwind_operation *operations, sp_u32 length)
{
	for (sp_u32 i = 0; i < length; i++) {
		sp_u32 code = operations[i].code, operand = (sp_u32)operations[i].operand;

		if (code < SP_OP_CONSTANT || code >= SP_OPCODES ||
		    operations[i].reg >= architecture->register_count)
			return false;
		if ((code == SP_OP_JUMP || code == SP_OP_JUMP_IF) && operand > length)
			return false;
		if (code == SP_OP_LOAD && (!operand || operand > architecture->word_size))
			return false;
	}
	return true;
}

/* The operations must form complete programs, each with at most one clause per register. */
static bool programs_are_valid(const struct sp_unwind_table *table)
{
	const struct sp_unwind_architecture *architecture =
		&sp_unwind_architectures[table->machine];
	const struct sp_unwind_operation *operations = SP_UNWIND_PART(table, operations);
	sp_u32 clauses = 0;

	for (sp_u32 at = 0; at < table->operation_count;) {
		const struct sp_unwind_operation *head = &operations[at++];
		sp_u32 length = (sp_u32)head->operand;

		if (head->code == SP_OP_END && clauses) {
			clauses = 0;
			continue;
		}
		if (!starts_clause(head) || (head->code == SP_OP_CLAUSE_CFA) != !clauses ||
		    clauses++ > architecture->register_count ||
		    head->reg >= architecture->register_count ||
		    length > table->operation_count - at ||
		    !expression_is_valid(architecture, head + 1, length))
			return false;
		at += length;
	}
	return !clauses;
}

static bool rule_is_valid(const struct sp_unwind_table *table, const struct sp_unwind_rule *rule)
{
	const struct sp_unwind_operation *operations = SP_UNWIND_PART(table, operations);

	if (rule->kind == SP_RULE_PROGRAM || rule->kind == SP_RULE_SIGNAL)
		return (sp_u32)rule->offset < table->operation_count &&
		       operations[rule->offset].code == SP_OP_CLAUSE_CFA;
	return rule->kind < SP_RULE_KINDS &&
	       !(rule->saved >> sp_unwind_architectures[table->machine].preserved_count);
}

static bool rules_are_valid(const struct sp_unwind_table *table)
{
	const struct sp_unwind_rule *rules = SP_UNWIND_PART(table, rules);

	if (!table->rule_count || rules[0].kind != SP_RULE_NONE)
		return false;
	for (sp_u32 i = 0; i < table->rule_count; i++)
		if (!rule_is_valid(table, &rules[i]))
			return false;
	return true;
}

const char *sp_unwind_table_check(const void *bytes, sp_size size)
{
	const struct sp_unwind_table *table = bytes;

	if (size < sizeof(*table) || (sp_size)bytes % 4 || table->magic != SP_UNWIND_MAGIC)
		return "it is not an unwind table";
	if (table->version != SP_UNWIND_VERSION)
		return "its version is unknown";
	if (table->machine >= SP_UNWIND_MACHINES)
		return "its machine is unknown";
	if (table->size != size || !parts_fit(table))
		return "its size is wrong";
	if (!rows_are_valid(table))
		return "its rows are damaged";
	if (!programs_are_valid(table))
		return "its programs are damaged";
	if (!rules_are_valid(table))
		return "its rules are damaged";
	return NULL;
}

const struct sp_unwind_rule *sp_unwind_table_find(const struct sp_unwind_table *table,
						  sp_u64 offset)
{
	const struct sp_unwind_rule *rules = SP_UNWIND_PART(table, rules);
	const sp_u32 *index = SP_UNWIND_PART(table, index);
	const sp_u16 *row_rules = SP_UNWIND_PART(table, row_rules);
	const sp_u8 *starts = SP_UNWIND_PART(table, row_starts);
	sp_u64 position = offset - table->code_start;
	sp_u64 block = position >> SP_UNWIND_BLOCK_SHIFT;

	if (block >= table->block_count)
		return rules;

	sp_u32 low = index[block], high = index[block + 1];

	while (low < high) {
		sp_u32 middle = low + (high - low) / 2;

		if (starts[middle] <= (sp_u8)position)
			low = middle + 1;
		else
			high = middle;
	}
	/* If no row of this block starts early enough, the previous block's last row applies. */
	return low ? &rules[row_rules[low - 1]] : rules;
}
