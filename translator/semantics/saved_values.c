// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The values that a return probe takes at its function's entry. Lowering leaves @save(SLOT, value)
 * in the entry handler and @saved(SLOT) where the value is read. Type inference gives both one
 * type, and only then do they become calls of the runtime's functions for that type.
 */
#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

static void find_reads_in(struct node *node, const struct node *slot, node_list *reads)
{
	if (!node)
		return;
	if (node_is_operator(node, "@saved") && node_equal(kid(node, 0), slot))
		vector_push(reads, node);
	vector_each(each, &node->kids)
		find_reads_in(*each, slot, reads);
}

void find_saved_reads(const routine_list *readers, const struct node *save, node_list *reads)
{
	vector_each(reader, readers)
		find_reads_in((*reader)->body, kid(save, 0), reads);
}

static void make_calls(struct routine *routine, struct node *node)
{
	if (!node)
		return;
	vector_each(each, &node->kids)
		make_calls(routine, *each);

	bool saves = node_is_operator(node, "@save");

	if (!saves && !node_is_operator(node, "@saved"))
		return;
	node->kind = NODE_CALL;
	node->text = arena_printf("__entry_%s%s", saves ? "save_" : "",
				  slot_type(node->meaning) == TYPE_STRING ? "string" : "long");
	node->meaning = NULL;
	instantiate_calls(routine, node);
}

void call_for_saved_values(struct program *program)
{
	vector_each(routine, &program->routines)
		make_calls(*routine, (*routine)->body);
	analyze_calls(program);
}
