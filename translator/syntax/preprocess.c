// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Expands macros and conditionals in one pass, so that an arm that is not chosen neither defines
 * nor calls a macro. An argument is a run of tokens with the call that it was written in, and is
 * expanded each time that its parameter is used.
 */
#include <string.h>

#include "translator/syntax/library.h"
#include "translator/syntax/preprocess.h"

struct call {
	const struct macro *macro;
	VECTOR(struct token_cursor) arguments;
	const struct call *caller; /* NULL for a call in the file itself */
	const struct span *span;
	size_t number; /* that no other call in the file has */
};

struct expander {
	struct session *session;
	struct name_table *macros;
	token_list output;
	size_t steps; /* tokens read, which bounds even macros that expand to nothing */
	unsigned int depth;
	bool starts_line, follows_space; /* of a call whose first token is still to come */
};

static struct diagnostic *expand(struct expander *expander, struct token_cursor cursor,
				 const struct call *call);

static struct span span_within(const struct token *token, const struct call *call)
{
	struct span span = token->span;

	span.origin = call ? call->span : NULL;
	return span;
}

/* The tapset's macros need variables whose type may differ from one call to the next. */
static void make_fresh(struct token *name, const struct call *call)
{
	static const char prefix[] = "__fresh_";

	if (name->kind != TOKEN_NAME || !name->span.source->is_library ||
	    name->length < sizeof(prefix) || memcmp(name->text, prefix, sizeof(prefix) - 1) != 0)
		return;
	name->text = arena_printf("%s_%zu", token_text(name), call->number);
	name->length = strlen(name->text);
}

static void emit(struct expander *expander, const struct token *token, const struct call *call)
{
	if (call || expander->follows_space) {
		struct token *copy = arena_copy(token, sizeof(*token));

		copy->span = span_within(token, call);
		copy->starts_line = expander->starts_line || (!call && token->starts_line);
		copy->follows_space |= expander->follows_space;
		if (call)
			make_fresh(copy, call);
		token = copy;
	}
	expander->starts_line = false;
	expander->follows_space = false;
	vector_push(&expander->output, token);
}

static int nesting_change(const struct token *token)
{
	switch (token->kind) {
	case '(':
	case '[':
	case '{':
	case TOKEN_PP_IF:
		return 1;
	case ')':
	case ']':
	case '}':
	case TOKEN_PP_END:
		return -1;
	default:
		return 0;
	}
}

static bool read_arguments(struct expander *expander, struct token_cursor *cursor,
			   struct call *call)
{
	if (!cursor_take(cursor, '('))
		return false;
	do {
		struct token_cursor argument = { .next = cursor->next };
		int depth = 0;

		while (cursor->next < cursor->end &&
		       (depth > 0 || !(cursor_sees(cursor, ',') || cursor_sees(cursor, ')'))))
			depth += nesting_change(*cursor->next++);
		argument.end = cursor->next;
		expander->steps += argument.end - argument.next;
		vector_push(&call->arguments, argument);
	} while (cursor_take(cursor, ','));
	return cursor_take(cursor, ')') && call->arguments.count == call->macro->parameters.count;
}

static struct diagnostic *wrong_arguments(const struct call *call)
{
	size_t count = call->macro->parameters.count;
	struct diagnostic *problem =
		diagnostic_new(PARSE_ERROR, "macro-arguments", *call->span,
			       "macro '@%s' takes %zu argument%s in parentheses",
			       token_text(call->macro->name), count, count == 1 ? "" : "s");

	return diagnostic_note(problem, call->macro->name->span, "it is defined here");
}

static const struct token_cursor *find_argument(const struct call *call, const char *name)
{
	for (size_t i = 0; call && i < call->arguments.count; i++)
		if (!strcmp(call->macro->parameters.items[i], name))
			return &call->arguments.items[i];
	return NULL;
}

static struct diagnostic *expand_word(struct expander *expander, const struct token *word,
				      struct token_cursor *cursor, const struct call *caller)
{
	const char *name = token_text(word) + 1;
	const struct token_cursor *argument = find_argument(caller, name);

	if (argument)
		return expand(expander, *argument, caller->caller);
	if (!strcmp(name, "define") && caller)
		return diagnostic_new(PARSE_ERROR, "macro-definition", span_within(word, caller),
				      "a macro cannot be defined inside another one");
	if (!strcmp(name, "define"))
		return define_macro(cursor, expander->macros);

	struct call call = {
		.macro = name_table_get(expander->macros, name)
				 ?: library_macro(expander->session, name),
		.caller = caller,
		.number = expander->steps,
	};

	if (!call.macro) {
		emit(expander, word, caller);
		return NULL;
	}

	struct span span = span_within(word, caller);

	call.span = arena_copy(&span, sizeof(span));
	if (call.macro->parameters.count && !read_arguments(expander, cursor, &call))
		return wrong_arguments(&call);
	expander->starts_line |= !caller && word->starts_line;
	expander->follows_space |= word->follows_space;
	return expand(expander, call.macro->body, &call);
}

static bool ends_part(const struct token_cursor *cursor)
{
	return cursor_sees(cursor, TOKEN_PP_THEN) || cursor_sees(cursor, TOKEN_PP_ELSE) ||
	       cursor_sees(cursor, TOKEN_PP_END);
}

/* Takes a condition or an arm, with any conditionals inside it. */
static struct token_cursor take_part(struct expander *expander, struct token_cursor *cursor)
{
	struct token_cursor part = { .next = cursor->next };

	for (size_t depth = 0; cursor->next < cursor->end && (depth || !ends_part(cursor));
	     cursor->next++) {
		depth += cursor_sees(cursor, TOKEN_PP_IF);
		depth -= cursor_sees(cursor, TOKEN_PP_END);
	}
	part.end = cursor->next;
	expander->steps += part.end - part.next;
	return part;
}

static struct diagnostic *decide(struct expander *expander, struct token_cursor condition,
				 const struct call *call, bool *holds)
{
	struct expander inner = *expander;

	inner.output = (token_list){ 0 };

	struct diagnostic *problem = expand(&inner, condition, call);

	expander->steps = inner.steps;
	emit(&inner, *condition.end, call);
	return problem ?: evaluate_condition(expander->session, &inner.output, holds);
}

static struct diagnostic *unfinished(const struct token_cursor *cursor, struct span opening,
				     const char *wanted)
{
	struct diagnostic *problem = cursor_expected(cursor, "conditional", wanted);

	diagnostic_note(problem, opening, "the conditional starts here");
	return diagnostic_hint(problem, "write %%( CONDITION %%? TOKENS %%: TOKENS %%)");
}

static struct diagnostic *expand_conditional(struct expander *expander, const struct token *opening,
					     struct token_cursor *cursor, const struct call *call)
{
	struct token_cursor condition = take_part(expander, cursor);

	if (!cursor_take(cursor, TOKEN_PP_THEN))
		return unfinished(cursor, span_within(opening, call), "'%?'");

	struct token_cursor then = take_part(expander, cursor);
	struct token_cursor otherwise = { cursor->next, cursor->next };
	bool holds = false;

	if (cursor_take(cursor, TOKEN_PP_ELSE))
		otherwise = take_part(expander, cursor);
	if (!cursor_take(cursor, TOKEN_PP_END))
		return unfinished(cursor, span_within(opening, call), "'%)'");
	return decide(expander, condition, call, &holds)
		       ?: expand(expander, holds ? then : otherwise, call);
}

static struct diagnostic *check_limits(const struct expander *expander, struct span span)
{
	if (expander->depth > MAX_PREPROCESSOR_NESTING)
		return diagnostic_hint(
			diagnostic_new(PARSE_ERROR, "too-deep", span,
				       "macros and conditionals are nested more than %d deep",
				       MAX_PREPROCESSOR_NESTING),
			"look for a macro that uses itself");
	if (expander->steps > MAX_TOKENS)
		return diagnostic_hint(
			diagnostic_new(PARSE_ERROR, "too-large", span,
				       "the script has more than %d tokens", MAX_TOKENS),
			"a macro's tokens count each time it is used; a function's once");
	return NULL;
}

static struct diagnostic *expand(struct expander *expander, struct token_cursor cursor,
				 const struct call *call)
{
	struct diagnostic *problem = NULL;

	expander->depth++;
	while (!problem && cursor.next < cursor.end) {
		const struct token *token = *cursor.next++;

		expander->steps++;
		problem = check_limits(expander, span_within(token, call));
		if (problem)
			break;
		if (token->kind == TOKEN_AT_WORD)
			problem = expand_word(expander, token, &cursor, call);
		else if (token->kind == TOKEN_PP_IF)
			problem = expand_conditional(expander, token, &cursor, call);
		else
			emit(expander, token, call);
	}
	expander->depth--;
	return problem;
}

struct diagnostic *preprocess(struct session *session, const struct source *source,
			      struct name_table *macros, token_list *output)
{
	struct expander expander = { .session = session, .macros = macros };
	token_list tokens = tokenize(session, source);

	if (tokens.count > MAX_TOKENS) {
		expander.steps = tokens.count;
		return check_limits(&expander, tokens.items[MAX_TOKENS]->span);
	}

	struct diagnostic *problem = expand(&expander, cursor_over(&tokens), NULL);

	*output = expander.output;
	return problem;
}
