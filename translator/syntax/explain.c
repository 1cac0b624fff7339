// SPDX-License-Identifier: GPL-2.0-or-later
/* Words a syntax error: what was expected, where the cause probably lies, and what to do. */
#include <string.h>

#include "translator/syntax/operators.h"
#include "translator/syntax/parser.h"

static bool expects(const struct expectation *expected, const char *name)
{
	vector_each(each, &expected->names)
		if (!strcmp(*each, name))
			return true;
	return false;
}

/* Where an operator could come, listing all of them would hide the one token that is missing. */
static bool is_worth_naming(const struct expectation *expected, const char *name)
{
	if (expected->infix)
		return name[0] == '\'' && strchr(")],:;", name[1]);
	return strcmp(name, "a $variable") != 0 && strcmp(name, "an @operator") != 0 &&
	       strcmp(name, "'-'") != 0;
}

static const char *describe_expectation(const struct expectation *expected)
{
	AUTO_BUFFER struct buffer text = { 0 };
	string_list names = { 0 };

	if (expected->statement)
		return expects(expected, "'}'") ? "a statement or '}'" : "a statement";
	if (expected->definition)
		return "'probe', 'function', 'global' or 'private'";
	if (expects(expected, "embedded C") && expects(expected, "a number"))
		return "an expression";
	vector_each(name, &expected->names)
		if (is_worth_naming(expected, *name))
			vector_push(&names, *name);
	for (size_t i = 0; i < names.count; i++) {
		if (i)
			buffer_puts(&text, i + 1 < names.count ? ", " : " or ");
		buffer_puts(&text, names.items[i]);
	}
	return arena_strdup(buffer_text(&text));
}

static unsigned int indentation(const struct token *token)
{
	const char *text = token->span.source->text;
	const char *line = memrchr(text, '\n', token->span.offset);
	unsigned int width = 0;

	for (line = line ? line + 1 : text; *line == ' ' || *line == '\t'; line++)
		width += *line == ' ' ? 1 : 8 - width % 8;
	return width;
}

/*
 * The bracket that is still open at `at`, or NULL. A missing "}" is filled by the next one, so
 * the first block whose "}" is indented less than its opening line is the better guess.
 */
static const struct token *unclosed(const struct parser *parser, size_t at, int opening,
				    int closing)
{
	const struct token *suspect = NULL;
	token_list open = { 0 };

	for (size_t index = parser->definition_start; index < at; index++) {
		const struct token *token = parser->tokens.items[index];

		if (token->kind == opening)
			vector_push(&open, token);
		if (token->kind != closing || !open.count)
			continue;

		const struct token *partner = open.items[--open.count];

		if (!open.count)
			suspect = NULL;
		else if (!suspect && closing == '}' && token->starts_line && !token->span.origin &&
			 !partner->span.origin && indentation(token) < indentation(partner))
			suspect = partner;
	}
	return open.count ? suspect ?: open.items[open.count - 1] : NULL;
}

static struct diagnostic *missing_brace(const struct parser *parser, size_t at)
{
	const struct token *found = parser->tokens.items[at];
	const struct token *brace = unclosed(parser, at, '{', '}');

	if (!brace)
		return NULL;

	struct diagnostic *problem =
		diagnostic_new(PARSE_ERROR, "missing-brace", brace->span, "this '{' has no '}'");

	diagnostic_note(problem, found->span, "the block is still open at %s",
			token_description(found));
	return diagnostic_hint(problem, found->kind == TOKEN_END
						? "add '}' where the block should end"
						: "add '}' where the block should end; "
						  "definitions cannot be inside a block");
}

static const char *misspelt_definition(const struct token *found)
{
	static const char *keywords[] = { "probe", "function", "global", "private" };
	const char *nearest =
		nearest_name(token_text(found),
			     &(string_list){ .items = keywords, .count = COUNT_OF(keywords) });

	if (found->kind == ';')
		return "remove it: only a 'global' declaration may end with ';'";
	if (found->kind == '}')
		return "this '}' closes nothing; look for a missing '{' above it";
	if (nearest)
		return arena_printf("did you mean '%s'?", nearest);
	return "statements belong in a handler, such as: probe begin { ... }";
}

static const char *find_hint(const struct token *previous, const struct token *found,
			     const struct expectation *expected)
{
	if (expected->definition)
		return misspelt_definition(found);
	if (found->kind == TOKEN_ELSE)
		return "no 'if' is open here; look for a stray ';' or a missing '{' before it";
	if (expects(expected, "'catch'"))
		return "write try { ... } catch { ... }";
	if (token_is_keyword(found) && expects(expected, "a name"))
		return arena_printf("'%s' is a keyword and cannot be a name", token_text(found));
	if (token_is_keyword(previous) && (found->kind == '=' || found->kind == TOKEN_ADD_ASSIGN))
		return arena_printf("'%s' is a keyword and cannot be a name", token_text(previous));
	if (previous->kind == TOKEN_MATCH)
		return "a regular expression must be a string literal";
	if (previous->kind == ':' && expects(expected, "'long'"))
		return "the types are 'long' and 'string'";
	if (found->kind == '*' && expected->expression)
		return "there is no unary '*'; follow a pointer with '->', [0] or kernel_long()";
	if (found->kind == '{' && expects(expected, "')'"))
		return "add the missing ')'";
	if (previous->kind == ',' && (found->kind == ')' || found->kind == ']'))
		return "remove the ',' before it";
	if (expects(expected, "a probe point") || previous->kind == TOKEN_COMPONENT)
		return "a probe looks like: probe timer.s(1), process(\"ls\").function(\"main\") { ... }";
	if (expects(expected, "a number") && !expected->expression)
		return "only a literal can stand here, or a script argument such as $1 or @1";
	if (found->kind == ',' && expected->infix && !expects(expected, "','"))
		return "there is no comma operator; write separate statements";
	if (expected->infix && !expected->statement)
		return "an operator, a ',' or a closing bracket is missing before this";
	if (expected->expression && !expected->statement)
		return arena_printf("%s needs a value after it", token_description(previous));
	if (expected->statement)
		return "no statement starts like this; look for a stray or missing token before it";
	return "language.md in the manual gives the form of each statement and definition";
}

static void note_open_bracket(struct diagnostic *problem, const struct parser *parser, size_t at,
			      const struct expectation *expected)
{
	const struct token *open = NULL;

	if (expected->infix && expects(expected, "')'"))
		open = unclosed(parser, at, '(', ')');
	else if (expected->infix && expects(expected, "']'"))
		open = unclosed(parser, at, '[', ']');
	if (open)
		diagnostic_note(problem, open->span, "this %s is still open",
				token_description(open));
}

struct diagnostic *explain_syntax_error(const struct parser *parser, size_t at,
					const struct expectation *expected)
{
	const struct token *found = parser->tokens.items[at];
	const struct token *previous = at ? parser->tokens.items[at - 1] : found;
	struct diagnostic *problem = NULL;

	if (found->kind == TOKEN_INVALID)
		return token_problem(found);
	if (found->kind == TOKEN_PP_THEN || found->kind == TOKEN_PP_ELSE ||
	    found->kind == TOKEN_PP_END)
		return diagnostic_hint(diagnostic_new(PARSE_ERROR, "conditional", found->span,
						      "%s has no '%%(' before it",
						      token_description(found)),
				       "if '%%' is the remainder operator, put a space after it");
	if (previous->kind == TOKEN_AT_WORD && !is_operator(token_text(previous)))
		return unknown_operator(previous->span, token_text(previous));
	if (found->kind == TOKEN_AT_WORD && !is_operator(token_text(found)))
		return unknown_operator(found->span, token_text(found));
	if (expected->statement && begins_next_definition(parser, at))
		problem = missing_brace(parser, at);
	if (problem)
		return problem;
	problem = diagnostic_new(PARSE_ERROR, "syntax", found->span, "expected %s, found %s",
				 describe_expectation(expected), token_description(found));
	note_open_bracket(problem, parser, at, expected);

	return diagnostic_hint(problem, "%s", find_hint(previous, found, expected));
}
