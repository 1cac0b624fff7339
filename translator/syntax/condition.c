// SPDX-License-Identifier: GPL-2.0-or-later
/* Evaluates the condition of a preprocessor conditional. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "translator/kernel/kernel.h"
#include "translator/syntax/preprocess.h"

enum operand_kind {
	OPERAND_NUMBER,
	OPERAND_STRING,
	OPERAND_VERSION, /* ordered by strverscmp */
	OPERAND_SETTING, /* only equal to a pattern, or not */
	OPERAND_CONFIG,	 /* a setting that may also be compared as a number */

	OPERAND_FLAG, /* only equal to 0 or 1 */
};

struct operand {
	enum operand_kind kind;
	const char *text;
	int64_t number;
	struct span span;
};

static bool read_fact(struct session *session, const char *name, struct operand *operand)
{
	const char *release = session->kernel->release;
	const struct {
		const char *name;
		enum operand_kind kind;
		const char *text;
	} facts[] = {
		{ "kernel_v", OPERAND_VERSION, arena_strndup(release, strcspn(release, "-")) },
		{ "kernel_vr", OPERAND_VERSION, release },
		{ "systemtap_v", OPERAND_VERSION, session->options.compatible },
		{ "arch", OPERAND_SETTING, session->kernel->architecture->name },
		{ "runtime", OPERAND_SETTING, "kernel" },
		{ "systemtap_privilege", OPERAND_SETTING, "stapdev" },
		{ "guru_mode", OPERAND_FLAG, session->options.guru ? "1" : "0" },
	};

	for (size_t i = 0; i < COUNT_OF(facts); i++) {
		if (!strcmp(name, facts[i].name)) {
			operand->kind = facts[i].kind;
			operand->text = facts[i].text;
		}
	}
	if (!strncmp(name, "CONFIG_", strlen("CONFIG_"))) {
		operand->kind = OPERAND_CONFIG;
		operand->text = kernel_config(session->kernel, name);
	}
	if (operand->text)
		operand->number = strtoll(operand->text, NULL, 0);
	return operand->text;
}

static struct diagnostic *read_operand(struct session *session, struct token_cursor *cursor,
				       struct operand *operand)
{
	*operand = (struct operand){ 0 };
	if (cursor_sees(cursor, TOKEN_NUMBER) || cursor_sees(cursor, TOKEN_STRING)) {
		const struct node *literal = token_literal(*cursor->next);

		operand->kind = literal->kind == NODE_STRING ? OPERAND_STRING : OPERAND_NUMBER;
		operand->text = literal->text ?: "";
		operand->number = literal->number;
	} else if (!cursor_sees(cursor, TOKEN_NAME) ||
		   !read_fact(session, token_text(*cursor->next), operand)) {
		return diagnostic_hint(
			cursor_expected(cursor, "condition", "something to compare"),
			"a condition compares literals, kernel_v, kernel_vr, arch, CONFIG_*, "
			"systemtap_v, systemtap_privilege, guru_mode or runtime");
	}
	operand->span = (*cursor->next++)->span;
	return NULL;
}

static bool order_satisfies(enum opcode op, int order)
{
	if (!order)
		return op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
	if (order < 0)
		return op == OP_NOT_EQUAL || op == OP_LESS || op == OP_LESS_EQUAL;
	return op == OP_NOT_EQUAL || op == OP_GREATER || op == OP_GREATER_EQUAL;
}

static int number_order(const struct operand *left, const struct operand *right)
{
	return (left->number > right->number) - (left->number < right->number);
}

static bool holds_number(const struct operand *setting)
{
	char *end;

	(void)strtoll(setting->text, &end, 0);
	return !*end;
}

/* Sets *order as strcmp would, and returns NULL; or returns what `left` can be compared with. */
static const char *compare(const struct operand *left, bool tests_equality,
			   const struct operand *right, int *order)
{
	bool is_string = right->kind == OPERAND_STRING;
	bool is_number = right->kind == OPERAND_NUMBER;

	*order = is_number ? number_order(left, right)
			   : fnmatch(right->text, left->text, FNM_NOESCAPE);
	switch (left->kind) {
	case OPERAND_NUMBER:
		return is_number ? NULL : "a number";
	case OPERAND_STRING:
		*order = strcmp(left->text, right->text);
		return is_string ? NULL : "a string";
	case OPERAND_VERSION:
		if (strpbrk(right->text, "*?["))
			return is_string && tests_equality ? NULL : "a pattern by '==' or '!='";
		*order = strverscmp(left->text, right->text);
		return is_string ? NULL : "a version in quotes";
	case OPERAND_CONFIG:
		if (right->kind == OPERAND_CONFIG) {
			*order = strverscmp(left->text, right->text);
			return NULL;
		}
		if (is_number ? holds_number(left) : is_string && tests_equality)
			return NULL;
		return "a string by '==' or '!=', another option, or a number if it holds one";
	case OPERAND_FLAG:
		if (is_number && tests_equality && (uint64_t)right->number <= 1)
			return NULL;
		return "0 or 1, by '==' or '!='";
	default:
		return is_string && tests_equality ? NULL : "a string, by '==' or '!='";
	}
}

static struct diagnostic *evaluate_comparison(struct session *session, struct token_cursor *cursor,
					      bool *result)
{
	struct operand left;
	struct operand right;
	struct diagnostic *problem = read_operand(session, cursor, &left);

	if (problem)
		return problem;

	const struct token *comparison = cursor_take(cursor, TOKEN_COMPARE);

	if (!comparison)
		return cursor_expected(cursor, "condition", "'==', '!=', '<', '<=', '>' or '>='");
	problem = read_operand(session, cursor, &right);
	if (problem)
		return problem;

	int order;
	bool tests_equality = comparison->op == OP_EQUAL || comparison->op == OP_NOT_EQUAL;
	const char *wanted = compare(&left, tests_equality, &right, &order);

	if (wanted)
		return diagnostic_new(PARSE_ERROR, "condition", left.span,
				      "this can only be compared with %s", wanted);
	*result = order_satisfies(comparison->op, order);
	return NULL;
}

struct diagnostic *evaluate_condition(struct session *session, const token_list *tokens,
				      bool *result)
{
	struct token_cursor *cursor =
		&(struct token_cursor){ tokens->items, tokens->items + tokens->count };

	*result = false;
	do {
		bool all_hold = true;

		do {
			bool holds = false;
			struct diagnostic *problem = evaluate_comparison(session, cursor, &holds);

			if (problem)
				return problem;
			all_hold &= holds;
		} while (cursor_take(cursor, TOKEN_AND));
		*result |= all_hold;
	} while (cursor_take(cursor, TOKEN_OR));
	if (cursor_take(cursor, TOKEN_PP_THEN))
		return NULL;
	return cursor_expected(cursor, "condition", "'%?', '&&' or '||'");
}
