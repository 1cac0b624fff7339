// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads macro definitions. */
#include "translator/syntax/operators.h"
#include "translator/syntax/preprocess.h"

#define MAX_MACRO_PARAMETERS 100

struct diagnostic *cursor_expected(const struct token_cursor *cursor, const char *tag,
				   const char *wanted)
{
	if (cursor->next == cursor->end)
		return diagnostic_new(PARSE_ERROR, tag, cursor->next[-1]->span,
				      "expected %s after this", wanted);
	if (cursor_sees(cursor, TOKEN_INVALID))
		return token_problem(*cursor->next);
	return diagnostic_new(PARSE_ERROR, tag, (*cursor->next)->span, "expected %s, found %s",
			      wanted, token_description(*cursor->next));
}

static struct diagnostic *malformed(const struct token_cursor *cursor, const char *wanted)
{
	return diagnostic_hint(
		cursor_expected(cursor, "macro-definition", wanted),
		"write @define NAME %%( BODY %%) or @define NAME(A, B) %%( BODY %%)");
}

static struct diagnostic *read_parameters(struct token_cursor *cursor, struct macro *macro)
{
	do {
		const struct token *name = cursor_take(cursor, TOKEN_NAME);

		if (!name)
			return malformed(cursor, "the name of a parameter");
		if (macro->parameters.count == MAX_MACRO_PARAMETERS)
			return diagnostic_new(PARSE_ERROR, "too-large", name->span,
					      "a macro has at most %d parameters",
					      MAX_MACRO_PARAMETERS);
		vector_push(&macro->parameters, token_text(name));
	} while (cursor_take(cursor, ','));
	return cursor_take(cursor, ')') ? NULL : malformed(cursor, "',' or ')'");
}

static struct diagnostic *read_body(struct token_cursor *cursor, struct macro *macro)
{
	const struct token *opening = cursor_take(cursor, TOKEN_PP_IF);
	size_t depth = 1;

	if (!opening)
		return malformed(cursor, "'%('");
	macro->body.next = cursor->next;
	while (cursor->next < cursor->end) {
		macro->body.end = cursor->next;
		depth += cursor_sees(cursor, TOKEN_PP_IF);
		depth -= cursor_sees(cursor, TOKEN_PP_END);
		cursor->next++;
		if (!depth)
			return NULL;
	}
	return diagnostic_new(PARSE_ERROR, "macro-definition", opening->span,
			      "the body of macro '@%s' has no closing '%%)'",
			      token_text(macro->name));
}

static struct diagnostic *check_name(const struct token *token, const struct name_table *macros)
{
	const char *name = token_text(token);
	const struct macro *earlier = name_table_get(macros, name);

	if (earlier) {
		struct diagnostic *problem =
			diagnostic_new(PARSE_ERROR, "macro-redefined", token->span,
				       "macro '@%s' is defined twice", name);

		return diagnostic_note(problem, earlier->name->span,
				       "this is the first definition");
	}
	if (token_is(token, "define"))
		return diagnostic_new(PARSE_ERROR, "macro-definition", token->span,
				      "'@define' cannot be redefined");
	if (is_operator(arena_printf("@%s", name)) && !token->span.source->is_library)
		diagnostic_report(diagnostic_new(WARNING, "macro-hides-operator", token->span,
						 "this macro hides the built-in operator '@%s'",
						 name));
	return NULL;
}

struct diagnostic *define_macro(struct token_cursor *cursor, struct name_table *macros)
{
	struct macro *macro = arena_new(struct macro);

	macro->name = cursor_take(cursor, TOKEN_NAME) ?: cursor_take(cursor, TOKEN_TARGET);
	if (!macro->name)
		return malformed(cursor, "the name of a macro");

	struct diagnostic *problem = check_name(macro->name, macros);

	if (!problem && cursor_take(cursor, '('))
		problem = read_parameters(cursor, macro);
	if (!problem)
		problem = read_body(cursor, macro);
	if (!problem)
		name_table_put(macros, token_text(macro->name), macro);
	return problem;
}
