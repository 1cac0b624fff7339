// SPDX-License-Identifier: GPL-2.0-or-later
/* Each block and each source file may give an enumerator's name a value of its own. */
#include "translator/variables/enumerators.h"

#include <stdlib.h>
#include <string.h>

#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/sources.h"

static bool find_in_scope(Dwarf_Die *scope, const char *name, int64_t *value)
{
	die_each_child(type, scope) {
		if (dwarf_tag(type) != DW_TAG_enumeration_type ||
		    dwarf_hasattr(type, DW_AT_enum_class))
			continue;
		die_each_child(enumerator, type) {
			if (!strcmp(dwarf_diename(enumerator) ?: "", name)) {
				*value = (int64_t)die_number(enumerator, DW_AT_const_value, 0);
				return true;
			}
		}
	}
	return false;
}

static bool find_in_blocks(Dwarf_Die *block, uint64_t address, const char *name, int64_t *value,
			   int depth)
{
	Dwarf_Die origin = die_origin(block);

	die_each_child(child, block)
		if (depth < DIE_DEPTH_LIMIT && die_is_block_at(child, address) &&
		    find_in_blocks(child, address, name, value, depth + 1))
			return true;
	return find_in_scope(&origin, name, value);
}

bool find_enumerator_at(const struct code_place *place, const char *name, int64_t *value)
{
	Dwarf_Die unit;

	if (!place || !place->die)
		return false;
	unit = die_source_unit(place->die);
	return find_in_blocks(place->die, place->address, name, value, 0) ||
	       find_in_scope(&unit, name, value);
}

static bool find_in_file(struct debuginfo *info, const struct code_pattern *wanted, int64_t *value)
{
	Dwarf *dwarf = debuginfo_dwarf(info);
	Dwarf_Die unit, split;

	for (Dwarf_CU *cu = NULL;
	     dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, &split);) {
		Dwarf_Die *root = dwarf_tag(&split) == DW_TAG_compile_unit ? &split : &unit;

		if (pattern_matches_file(wanted, die_source_path(root, dwarf_diename(root))) &&
		    find_in_scope(root, wanted->function, value))
			return true;
	}
	return false;
}

bool find_enumerator(struct debuginfo *info, const struct code_place *place, const char *text,
		     int64_t *value)
{
	struct code_pattern wanted;
	struct error *error = code_pattern_parse(text, &wanted);
	bool has_file = !error && wanted.file;

	error_free(error);
	if (has_file)
		return find_in_file(info, &wanted, value);
	/* The index is much quicker to say that there is none. */
	if (!ctype_find_enumerator(info, text, value))
		return info->kind == DEBUGINFO_PROGRAM && find_enumerator_at(place, text, value);
	find_enumerator_at(place, text, value);
	return true;
}

static int compare_values(const void *left_item, const void *right_item)
{
	const struct ctype_member *left = left_item, *right = right_item;

	return (left->value > right->value) - (left->value < right->value);
}

/* A binary search, so that a long enumeration does not nest deeply. */
static struct node *choose_name(const struct node *number, const struct ctype_member *sorted,
				size_t count)
{
	struct span span = number->span;
	size_t half = count / 2;

	if (!count)
		return node_call(span, "sprint", 1, node_clone(number));
	if (count == 1)
		return tree_choose(node_binary(span, OP_EQUAL, node_clone(number),
					       node_number(span, sorted->value)),
				   node_string(span, sorted->name), choose_name(number, NULL, 0));
	return tree_choose(node_binary(span, OP_LESS, node_clone(number),
				       node_number(span, sorted[half].value)),
			   choose_name(number, sorted, half),
			   choose_name(number, sorted + half, count - half));
}

static bool has_value(const ctype_member_list *enumerators, int64_t value)
{
	vector_each(enumerator, enumerators)
		if (enumerator->value == value)
			return true;
	return false;
}

struct node *enumerator_name(struct lowering *lowering, const struct ctype *type,
			     struct node *number)
{
	struct span span = number->span;
	struct node *temporary =
		node_name(span, arena_printf("__target%u", ++lowering->temporaries));
	ctype_member_list distinct = { 0 };

	if (number->kind == NODE_INVALID)
		return number;
	vector_each(enumerator, ctype_members(type))
		if (enumerator->name && !has_value(&distinct, enumerator->value))
			vector_push(&distinct, *enumerator);
	if (distinct.count)
		qsort(distinct.items, distinct.count, sizeof(*distinct.items), compare_values);
	/* The condition stores the number once, and is always true. */
	return tree_choose(
		tree_operate(node_new(NODE_ASSIGN, span, 2, node_clone(temporary), number),
			     OP_BIT_OR, 1),
		choose_name(temporary, distinct.items, distinct.count), node_string(span, ""));
}
