// SPDX-License-Identifier: GPL-2.0-or-later
/* The table of built-in forms whose arguments the parser checks. */
#include "translator/syntax/operators.h"

#include <ctype.h>
#include <string.h>

/*
 * A shape has a letter for each argument: an Expression, a String literal, a Number literal or an
 * Identifier. Those in lower case may be left out, and "*" repeats the one before it.
 */
static const struct form {
	const char *name;
	const char *shape;
	const char *usage;
	bool sorts;
} forms[] = {
	{ "@avg", "E", "STATISTIC", true },
	{ "@cast", "ESs", "POINTER, \"TYPE\"[, \"MODULE\"]", false },
	{ "@const", "S", "\"NAME\"", false },
	{ "@count", "E", "STATISTIC", true },
	{ "@defined", "E", "EXPRESSION", false },
	{ "@entry", "E", "EXPRESSION", false },
	{ "@enum", "S", "\"NAME\"", false },
	{ "@errno", "", "", false },
	{ "@hist_linear", "ENNN", "STATISTIC, LOW, HIGH, WIDTH", false },
	{ "@hist_log", "E", "STATISTIC", false },
	{ "@kderef", "NE", "SIZE, ADDRESS", false },
	{ "@kregister", "N", "NUMBER", false },
	{ "@max", "E", "STATISTIC", true },
	{ "@min", "E", "STATISTIC", true },
	{ "@perf", "S", "\"COUNTER\"", false },
	{ "@probewrite", "I", "VARIABLE", false },
	{ "@runtime", "Ss*", "\"ENTRY\"[, \"TRAIT\"...]", false },
	{ "@sum", "E", "STATISTIC", true },
	{ "@uderef", "NE", "SIZE, ADDRESS", false },
	{ "@uregister", "N", "NUMBER", false },
	{ "@var", "Ss", "\"NAME\"[, \"MODULE\"]", false },
	{ "@variance", "En", "STATISTIC[, SHIFT]", true },
	{ "print", "Ee*", "VALUE...", false },
	{ "printd", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", false },
	{ "printdln", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", false },
	{ "printf", "Se*", "\"FORMAT\"[, VALUE...]", false },
	{ "println", "e*", "[VALUE...]", false },
	{ "print_char", "E", "NUMBER", false },
	{ "sprint", "Ee*", "VALUE...", false },
	{ "sprintd", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", false },
	{ "sprintdln", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", false },
	{ "sprintf", "Se*", "\"FORMAT\"[, VALUE...]", false },
	{ "sprintln", "e*", "[VALUE...]", false },
};

static const struct form *find_form(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (!strcmp(forms[i].name, name))
			return &forms[i];
	return NULL;
}

bool is_operator(const char *name)
{
	return name[0] == '@' && find_form(name);
}

bool is_sorting_operator(const char *name)
{
	const struct form *form = find_form(name);

	return form && form->sorts;
}

bool is_histogram(const struct node *node)
{
	return node->kind == NODE_OPERATOR &&
	       (!strcmp(node->text, "@hist_log") || !strcmp(node->text, "@hist_linear"));
}

bool is_print_call(const struct node *node)
{
	return node->kind == NODE_CALL && find_form(node->text);
}

struct diagnostic *unknown_operator(struct span span, const char *name)
{
	struct diagnostic *problem = diagnostic_new(PARSE_ERROR, "unknown-operator", span,
						    "'%s' is no operator and no macro", name);
	string_list names = { 0 };

	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (forms[i].name[0] == '@')
			vector_push(&names, forms[i].name);

	const char *nearest = nearest_name(name, &names);

	if (nearest)
		return diagnostic_hint(problem, "did you mean '%s'?", nearest);
	return diagnostic_hint(problem,
			       "a macro needs a @define above its first use, or in a .stpm "
			       "file of an -I folder");
}

/* NULL if `argument` fits, else what it should have been. */
static const char *misfit(const struct node *argument, char letter)
{
	switch (toupper((unsigned char)letter)) {
	case 'S':
		return argument->kind == NODE_STRING ? NULL : "a string literal";
	case 'N':
		return argument->kind == NODE_NUMBER ? NULL : "a number literal";
	case 'I':
		return argument->kind == NODE_NAME || argument->kind == NODE_TARGET ? NULL
										    : "a name";
	default:
		return NULL;
	}
}

static struct diagnostic *check_shape(const struct node *node, const char *shape)
{
	vector_each(argument, &node->kids) {
		if (!*shape)
			return diagnostic_new(PARSE_ERROR, "builtin-arguments", (*argument)->span,
					      "too many arguments for '%s'", node->text);

		const char *wanted = misfit(*argument, *shape);

		if (wanted)
			return diagnostic_new(PARSE_ERROR, "builtin-arguments", (*argument)->span,
					      "'%s' needs %s here", node->text, wanted);
		if (shape[1] != '*')
			shape++;
	}
	if (!isupper((unsigned char)*shape))
		return NULL;
	return diagnostic_new(PARSE_ERROR, "builtin-arguments", node->span,
			      "too few arguments for '%s'", node->text);
}

struct diagnostic *check_arguments(const struct node *node)
{
	const struct form *form = find_form(node->text);

	if (!form)
		return unknown_operator(node->span, node->text);

	struct diagnostic *problem = check_shape(node, form->shape);

	return problem ? diagnostic_hint(problem, "write %s(%s)", form->name, form->usage) : NULL;
}
