// SPDX-License-Identifier: GPL-2.0-or-later
/* The table of built-in forms whose arguments the parser checks. */
#include "translator/syntax/operators.h"

#include <ctype.h>
#include <string.h>

#include <spile/conversion.h>

/*
 * A shape has a letter for each argument: an Expression, a String literal, one that is not
 * empty (T), a Number literal or an Identifier. Those in lower case may be left out, and "*"
 * repeats the one before it.
 */
static const struct form {
	const char *name;
	const char *shape;
	const char *usage;
	enum {
		PLAIN,
		SORTS,
		NEEDS_GURU
	} trait;
} forms[] = {
	{ "@avg", "E", "STATISTIC", SORTS },
	{ "@cast", "ETs", "POINTER, \"TYPE\"[, \"MODULE\"]", PLAIN },
	{ "@const", "T", "\"NAME\"", NEEDS_GURU },
	{ "@count", "E", "STATISTIC", SORTS },
	{ "@defined", "E", "EXPRESSION", PLAIN },
	{ "@entry", "E", "EXPRESSION", PLAIN },
	{ "@enum", "Ss", "\"NAME\"[, \"MODULE\"]", PLAIN },
	{ "@enumname", "Ets", "VALUE[, \"TYPE\"[, \"MODULE\"]]", PLAIN },
	{ "@errno", "", "", PLAIN },
	{ "@hist_linear", "ENNN", "STATISTIC, LOW, HIGH, WIDTH", PLAIN },
	{ "@hist_log", "E", "STATISTIC", PLAIN },
	{ "@kderef", "NE", "SIZE, ADDRESS", NEEDS_GURU },
	{ "@kregister", "N", "NUMBER", NEEDS_GURU },
	{ "@max", "E", "STATISTIC", SORTS },
	{ "@min", "E", "STATISTIC", SORTS },
	{ "@offer", "IE", "VARIABLE, VALUE", PLAIN },
	{ "@perf", "T", "\"COUNTER\"", PLAIN },
	{ "@probewrite", "I", "VARIABLE", PLAIN },
	{ "@runtime", "Ss*", "\"ENTRY\"[, \"TRAIT\"...]", NEEDS_GURU },
	{ "@sum", "E", "STATISTIC", SORTS },
	{ "@uderef", "NE", "SIZE, ADDRESS", PLAIN },
	{ "@uregister", "N", "NUMBER", NEEDS_GURU },
	{ "@var", "Ss", "\"NAME\"[, \"MODULE\"]", PLAIN },
	{ "@variance", "En", "STATISTIC[, SHIFT]", SORTS },
	{ "print", "Ee*", "VALUE...", PLAIN },
	{ "print_char", "Ee*", "NUMBER", PLAIN },
	{ "printd", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", PLAIN },
	{ "printdln", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", PLAIN },
	{ "printf", "Se*", "\"FORMAT\"[, VALUE...]", PLAIN },
	{ "println", "e*", "[VALUE...]", PLAIN },
	{ "sprint", "Ee*", "VALUE...", PLAIN },
	{ "sprintd", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", PLAIN },
	{ "sprintdln", "SEEe*", "\"DELIMITER\", VALUE, VALUE...", PLAIN },
	{ "sprintf", "Se*", "\"FORMAT\"[, VALUE...]", PLAIN },
	{ "sprintln", "e*", "[VALUE...]", PLAIN },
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

	return form && form->trait == SORTS;
}

bool is_guru_operator(const char *name)
{
	const struct form *form = find_form(name);

	return form && form->trait == NEEDS_GURU;
}

bool is_histogram(const struct node *node)
{
	return node->kind == NODE_OPERATOR &&
	       (!strcmp(node->text, "@hist_log") || !strcmp(node->text, "@hist_linear"));
}

bool is_print_function(const char *name)
{
	return strstr(name, "print") && find_form(name);
}

bool is_print_call(const struct node *node)
{
	return node->kind == NODE_CALL && is_print_function(node->text);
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
	case 'T':
		return argument->kind == NODE_STRING && argument->number
			       ? NULL
			       : "a string literal that is not empty";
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

static struct diagnostic *check_format(const struct node *format)
{
	struct sp_conversion conversion;

	for (const char *rest = format->text; (rest = strchr(rest, '%'));) {
		const char *start = rest;

		rest = sp_parse_conversion(start + 1, &conversion);
		if (rest)
			continue;

		size_t length = 1 + strspn(start + 1, "0123456789+-# *.l");

		length += isgraph((unsigned char)start[length]) != 0;
		return diagnostic_hint(
			diagnostic_new(PARSE_ERROR, "bad-format", format->span,
				       "'%.*s' in this format is no conversion", (int)length,
				       start),
			"the conversions are %%d %%i %%u %%o %%x %%X %%p %%c %%s %%b %%m and %%M; write %%%% for a '%%'");
	}
	return NULL;
}

struct diagnostic *check_arguments(const struct node *node)
{
	const struct form *form = find_form(node->text);

	if (!form)
		return unknown_operator(node->span, node->text);

	struct diagnostic *problem = check_shape(node, form->shape);

	if (problem)
		return diagnostic_hint(problem, "write %s(%s)", form->name, form->usage);
	return strstr(form->name, "printf") ? check_format(node->kids.items[0]) : NULL;
}
