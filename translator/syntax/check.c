// SPDX-License-Identifier: GPL-2.0-or-later
/* Refuses what the grammar accepts but the language does not, even in code that is never used. */
#include <string.h>

#include "translator/syntax/operators.h"
#include "translator/syntax/parser.h"

struct checker {
	bool in_function;
	bool is_too_deep;
};

void refuse_syntax(const char *tag, struct span span, const char *message, const char *hint)
{
	struct diagnostic *problem = diagnostic_new(PARSE_ERROR, tag, span, "%s", message);

	diagnostic_report(hint ? diagnostic_hint(problem, "%s", hint) : problem);
}

struct diagnostic *nesting_problem(struct span span)
{
	return diagnostic_hint(diagnostic_new(PARSE_ERROR, "too-deep", span,
					      "the script is nested more than %d levels deep",
					      MAX_NESTING),
			       "each operator of a chain and each 'else if' is a level; "
			       "split it into several statements");
}

static void check_trust(const struct node *node, const char *what)
{
	if (!node->span.source->is_trusted)
		refuse_syntax(
			"needs-guru", node->span, arena_printf("%s needs guru mode", what),
			"run stap with -g if you trust the script: its code is not checked for safety");
}

static void check_operator(const struct node *node, bool is_function_body)
{
	struct diagnostic *problem = check_arguments(node);
	bool is_binding = !strcmp(node->text, "@runtime");

	if (problem)
		diagnostic_report(problem);
	else if (is_binding != is_function_body)
		refuse_syntax("syntax", node->span,
			      is_binding ? "'@runtime' can only be the body of a function"
					 : "a function's body must be in braces",
			      NULL);
	else if (is_guru_operator(node->text))
		check_trust(node, arena_printf("'%s'", node->text));
}

static bool may_hold_histogram(const struct node *parent, size_t position)
{
	if (parent->kind == NODE_FOREACH)
		return position == FOREACH_BASE;
	if (is_print_call(parent))
		return parent->kids.count == 1;
	return (parent->kind == NODE_INDEX || parent->kind == NODE_IN) && position == 0;
}

static void check_iterable(const struct node *base)
{
	if (base->kind == NODE_OPERATOR && !is_histogram(base))
		refuse_syntax("syntax", base->span, "only an array or a histogram can follow 'in'",
			      NULL);
}

static void check_index(const struct node *node)
{
	const struct node *base = node->kids.items[0];

	if (base->kind != NODE_NAME && !is_histogram(base) &&
	    (node->kids.count > 2 || node->kids.items[1]->kind == NODE_WILDCARD))
		refuse_syntax("syntax", node->kids.items[node->kids.count - 1]->span,
			      "only a script array takes several keys or '*'",
			      "index a C array one dimension at a time: $matrix[1][2]");
}

static void check_access(const struct node *node)
{
	if (node->kids.items[0]->kind == NODE_PRETTY)
		refuse_syntax("syntax", node->span, "nothing can follow a '$' suffix",
			      "put '$' or '$$' at the very end: $task->mm$");
}

static void check_node(const struct checker *checker, const struct node *node)
{
	struct node *const *kids = node->kids.items;

	switch (node->kind) {
	case NODE_EMBEDDED:
		check_trust(node, "embedded C");
		break;
	case NODE_OPERATOR:
		check_operator(node, false);
		break;
	case NODE_CALL:
		if (is_print_call(node) && check_arguments(node))
			diagnostic_report(check_arguments(node));
		break;
	case NODE_INDEX:
		check_index(node);
		check_access(node);
		break;
	case NODE_MEMBER:
	case NODE_PRETTY:
		check_access(node);
		break;
	case NODE_IN:
		check_iterable(kids[0]);
		break;
	case NODE_FOREACH:
		check_iterable(kids[FOREACH_BASE]->kind == NODE_INDEX
				       ? kids[FOREACH_BASE]->kids.items[0]
				       : kids[FOREACH_BASE]);
		break;
	case NODE_RETURN:
		if (!checker->in_function)
			refuse_syntax("misplaced-return", node->span,
				      "'return' is not in a function",
				      "use 'next' to leave a probe handler");
		break;
	default:
		break;
	}
}

static void check_tree(struct checker *checker, const struct node *node, unsigned int depth)
{
	if (!node || checker->is_too_deep)
		return;
	if (depth > MAX_NESTING) {
		diagnostic_report(nesting_problem(node->span));
		checker->is_too_deep = true;
		return;
	}
	check_node(checker, node);
	for (size_t i = 0; i < node->kids.count; i++) {
		const struct node *kid = node->kids.items[i];

		if (kid && is_histogram(kid) && !may_hold_histogram(node, i))
			refuse_syntax(
				"misplaced-histogram", kid->span, "a histogram is not a value",
				"print it alone with print(), index its buckets, or loop over it");
		check_tree(checker, kid, depth + 1);
	}
}

static void check_probe(struct checker *checker, const struct probe *probe)
{
	const struct node *checked = NULL;

	vector_each(point, &probe->points) {
		if ((*point)->condition != checked)
			check_tree(checker, (*point)->condition, 0);
		checked = (*point)->condition;
	}
	check_tree(checker, probe->body, 0);
	check_tree(checker, probe->epilogue, 0);
}

void check_script(const struct script *script)
{
	struct checker checker = { 0 };

	vector_each(code, &script->embedded)
		check_tree(&checker, *code, 0);
	vector_each(alias, &script->aliases)
		check_probe(&checker, *alias);
	vector_each(probe, &script->probes)
		check_probe(&checker, *probe);
	checker.in_function = true;
	vector_each(function, &script->functions) {
		if ((*function)->body->kind == NODE_OPERATOR)
			check_operator((*function)->body, true);
		else
			check_tree(&checker, (*function)->body, 0);
	}
}
