// SPDX-License-Identifier: GPL-2.0-or-later
/* Refuses whatever remains that pass 3 could not translate or the runtime could not run safely. */
#include "translator/semantics/checks.h"

#include <string.h>

#include "translator/regex/regex.h"
#include "translator/semantics/builtins.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"
#include "translator/semantics/uses.h"

/* A loop that the code being checked is inside. */
struct loop {
	const struct loop *outer;
	const struct node *array; /* the name that a foreach iterates over, or NULL */
};

struct checker {
	struct routine *routine;
	const struct loop *loop;
	struct name_table *patterns;
	const struct use_sets *changes; /* of arrays */
};

static void check_statement(struct checker *checker, struct node *node);
static void check_expression(struct checker *checker, struct node *node);

static void check_variable(const struct checker *checker, const struct node *name)
{
	struct variable *variable = name->meaning;
	const struct routine *routine = checker->routine;
	bool is_resolved = has_all_types(variable);

	if (variable->global && (variable->global->size || variable->global->wraps))
		is_resolved &= variable->arity != 0;
	if (variable->is_reported || routine->program->has_failed)
		return;
	if (!is_resolved)
		report(routine->program,
		       diagnostic_hint(error_in(routine, "unresolved-type", name->span,
						"unresolved type of '%s'", name->text),
				       "nothing shows whether it holds numbers or strings"));
	else if (!variable->global && name->type == TYPE_STATS)
		report(routine->program,
		       diagnostic_hint(error_in(routine, "local-statistic", name->span,
						"'%s' would hold a statistic, but is not a global",
						name->text),
				       "statistics must be declared global, and cannot be copied"));
	else
		return;
	variable->is_reported = true;
}

static void check_value(struct checker *checker, struct node *node)
{
	const struct routine *callee = node->kind == NODE_CALL ? node->meaning : NULL;
	unsigned int errors = diagnostic_error_count();

	check_expression(checker, node);
	if (diagnostic_error_count() > errors || checker->routine->program->has_failed)
		return;
	if (callee && !node->type)
		report_hinting(checker->routine, "call it as a statement, or give it a 'return'",
			       "no-value", node->span,
			       "unresolved type: function '%s' returns no value", node->text);
	else if (node->type == TYPE_STATS)
		report(checker->routine->program,
		       diagnostic_hint(
			       error_in(checker->routine, "statistic-as-value", node->span,
					"a statistic cannot be used as a value"),
			       "read it with @count, @sum, @min, @max, @avg or a histogram"));
	else if (node->kind == NODE_CONDITIONAL && !node->type)
		check_value(checker, kid(node, 1));
}

static void check_values(struct checker *checker, const struct node *node, size_t first)
{
	for (size_t i = first; i < node->kids.count; i++)
		check_value(checker, kid(node, i));
}

static void check_statistic(struct checker *checker, const struct node *node)
{
	check_extractor(checker->routine, node);
	check_expression(checker, kid(node, 0));
}

/* The base and keys of "a[...]", or of "[...] in a". */
static void check_element(struct checker *checker, const struct node *node, bool allows_wildcards)
{
	struct node *base = kid(node, 0);

	for (size_t i = 1; i < node->kids.count; i++)
		if (!allows_wildcards || is_histogram(base) || kid(node, i)->kind != NODE_WILDCARD)
			check_value(checker, kid(node, i));
	if (is_histogram(base) && node->kids.count == 2) {
		check_statistic(checker, base);
	} else if (base->kind == NODE_NAME || base->kind == NODE_INVALID) {
		check_expression(checker, base);
	} else {
		report_hinting(
			checker->routine,
			"take part of a string with substr(), and give a pointer its type with @cast",
			"not-an-array", node->span,
			"only an array can be indexed, or a histogram by one number");
	}
}

/* `culprit` is the name that is assigned to, or a call. */
static void check_not_iterated(const struct checker *checker, const struct node *culprit)
{
	for (const struct loop *loop = checker->loop; loop; loop = loop->outer) {
		const struct variable *array = loop->array ? loop->array->meaning : NULL;
		struct diagnostic *error;

		if (!array || !(culprit->kind == NODE_CALL
					? has_use(checker->changes, culprit->meaning, array)
					: culprit->meaning == array))
			continue;
		error = error_in(checker->routine, "modified-in-foreach", culprit->span,
				 "variable '%s' modified during 'foreach' iteration%s", array->name,
				 culprit->kind == NODE_CALL ? ", by this call" : "");
		diagnostic_note(error, loop->array->span, "the loop is here");
		diagnostic_hint(
			error,
			"note the keys in a second array, and change this one after the loop");
		report(checker->routine->program, error);
	}
}

static bool changes_array(const struct node *name)
{
	return is_write((enum access)name->number) &&
	       ((const struct variable *)name->meaning)->arity;
}

static void check_call(struct checker *checker, const struct node *call)
{
	const struct routine *callee = call->meaning;

	if (!callee && call->kids.count == 1 && is_histogram(kid(call, 0))) {
		check_statistic(checker, kid(call, 0));
		return;
	}
	check_values(checker, call, 0);
	if (callee)
		check_not_iterated(checker, call);
}

static void compile_pattern(const struct checker *checker, struct node *match)
{
	struct program *program = checker->routine->program;
	const struct node *text = kid(match, 1);
	struct pattern *pattern;
	struct error *error;

	if (text->kind != NODE_STRING) {
		report_hinting(checker->routine,
			       "it is compiled with the script; pass one in as @1", "bad-regex",
			       text->span, "a regular expression must be a literal string");
		return;
	}
	match->meaning = name_table_get(checker->patterns, text->text);
	if (match->meaning)
		return;
	match->meaning = pattern = arena_new(struct pattern);
	pattern->index = program->patterns.count;
	vector_push(&program->patterns, pattern);
	name_table_put(checker->patterns, text->text, pattern);
	error = regex_compile(text->text, &pattern->regex);
	if (error)
		report(program, show_way_to(diagnostic_from_error("bad-regex", text->span, error),
					    checker->routine, text->span));
}

static void check_operator(struct checker *checker, const struct node *node)
{
	if (find_extractor(node->text))
		check_statistic(checker, node);
	else if (node_is_operator(node, "@probewrite") || node_is_operator(node, "@offer"))
		report_hinting(checker->routine, "move it to the block of a 'probe NAME = POINT'",
			       "misplaced-operator", node->span,
			       "%s can be used only in a probe alias", node->text);
	else
		report_hinting(checker->routine, "use it in the handler of a probe that offers it",
			       "misplaced-operator", node->span, "%s cannot be used here",
			       node->text);
}

static void check_expression(struct checker *checker, struct node *node)
{
	switch (node->kind) {
	case NODE_NAME:
		check_variable(checker, node);
		if (changes_array(node))
			check_not_iterated(checker, node);
		break;
	case NODE_ASSIGN:
		check_expression(checker, kid(node, 0));
		check_value(checker, kid(node, 1));
		break;
	case NODE_CONDITIONAL:
		check_value(checker, kid(node, 0));
		for (size_t i = 1; i <= 2; i++)
			(node->type ? check_value : check_expression)(checker, kid(node, i));
		break;
	case NODE_CALL:
		check_call(checker, node);
		break;
	case NODE_INDEX:
	case NODE_IN:
		check_element(checker, node, node->kind == NODE_IN);
		break;
	case NODE_WILDCARD:
		report_hinting(checker->routine, "visit the matching elements with foreach",
			       "misplaced-wildcard", node->span,
			       "a wildcard is allowed only with 'in', 'delete' and 'foreach'");
		break;
	case NODE_OPERATOR:
		check_operator(checker, node);
		break;
	default:
		if (is_match(node))
			compile_pattern(checker, node);
		check_values(checker, node, 0);
	}
}

static void check_loop_body(struct checker *checker, struct node *body, const struct node *array)
{
	struct loop loop = { checker->loop, array };

	checker->loop = &loop;
	check_statement(checker, body);
	checker->loop = loop.outer;
}

static void check_foreach(struct checker *checker, const struct node *loop)
{
	struct node *base = kid(loop, FOREACH_BASE);
	const struct node *array = named_by(is_histogram(base) ? kid(base, 0) : base);

	if (is_histogram(base) && loop->kids.count == FOREACH_KEYS + 1)
		check_statistic(checker, base);
	else if (!named_by(base))
		report_hinting(checker->routine,
			       "write foreach (KEY in ARRAY) or foreach (BUCKET in @hist_log(S))",
			       "not-an-array", base->span,
			       "foreach iterates over an array, or over a histogram with one key");
	else if (base->kind == NODE_INDEX)
		check_element(checker, base, true);
	else
		check_expression(checker, base);
	if (array && loop->order && loop->order->aggregate &&
	    !strcmp(loop->order->aggregate, "@variance"))
		((struct variable *)array->meaning)->statistic.variance = true;
	for (size_t i = 0; i < loop->kids.count; i++)
		if (i != FOREACH_BASE && i != FOREACH_BODY && kid(loop, i))
			check_value(checker, kid(loop, i));
	check_loop_body(checker, kid(loop, FOREACH_BODY), array);
}

static void check_return(struct checker *checker, const struct node *node)
{
	const struct routine *routine = checker->routine;

	if (kid(node, 0))
		check_value(checker, kid(node, 0));
	else if (slot_type(&routine->result))
		report_hinting(routine, "give this 'return' a value", "type-mismatch", node->span,
			       "type mismatch: function '%s' must return a %s",
			       routine->function->name, type_name(slot_type(&routine->result)));
}

static void check_parts(struct checker *checker, const struct node *node)
{
	bool is_loop = node->kind == NODE_FOR || node->kind == NODE_WHILE;
	size_t condition = node->kind == NODE_FOR;

	for (size_t i = 0; i < node->kids.count; i++) {
		if (!kid(node, i))
			continue;
		if (i == condition && (is_loop || node->kind == NODE_IF))
			check_value(checker, kid(node, i));
		else if (is_loop && i == node->kids.count - 1)
			check_loop_body(checker, kid(node, i), NULL);
		else
			check_statement(checker, kid(node, i));
	}
}

static void check_statement(struct checker *checker, struct node *node)
{
	if (!node_is_statement(node))
		check_expression(checker, node);
	else if (node->kind == NODE_FOREACH)
		check_foreach(checker, node);
	else if (node->kind == NODE_RETURN)
		check_return(checker, node);
	else if (node->kind == NODE_DELETE && kid(node, 0)->kind == NODE_INDEX)
		check_element(checker, kid(node, 0), true);
	else if (node->kind == NODE_DELETE && kid(node, 0)->kind == NODE_NAME)
		check_variable(checker, kid(node, 0)); /* a foreach may delete its whole array */
	else if ((node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && !checker->loop)
		report_hinting(checker->routine, "'next' leaves a handler, and 'return' a function",
			       "outside-loop", node->span, "cannot '%s' outside loop",
			       node->kind == NODE_BREAK ? "break" : "continue");
	else
		check_parts(checker, node);
}

static void check_pragmas(struct checker *checker, const struct node *code)
{
	vector_each(name, &code->kids) {
		check_variable(checker, *name);
		if ((*name)->type == TYPE_STATS)
			report_hinting(checker->routine,
				       "pass it the @count, @sum or other number that it needs",
				       "statistic-as-value", code->span,
				       "embedded C cannot use the statistic '%s'", (*name)->text);
	}
}

static void report_invalid(const struct routine *routine, const struct node *node)
{
	if (!node)
		return;
	if (node->kind == NODE_INVALID)
		report(routine->program, show_way_to(node->problem, routine, node->span));
	vector_each(each, &node->kids)
		report_invalid(routine, *each);
}

void check_program(struct program *program)
{
	struct use_sets changes = gather_uses(program, changes_array);
	struct name_table patterns = { 0 };

	/* These come first, since each also leaves types unresolved. */
	vector_each(routine, &program->routines)
		report_invalid(*routine, (*routine)->body);
	program->has_failed = diagnostic_error_count();
	vector_each(routine, &program->routines) {
		struct checker checker = { *routine, NULL, &patterns, &changes };

		if ((*routine)->body->kind == NODE_BLOCK)
			check_statement(&checker, (*routine)->body);
		else
			check_pragmas(&checker, (*routine)->body);
	}
}
