// SPDX-License-Identifier: GPL-2.0-or-later
/* A source's tokens, with the script's arguments in place of $1, @1, $# and @#. */
#include <stdlib.h>
#include <string.h>

#include "translator/syntax/preprocess.h"
#include "translator/syntax/print.h"

static struct token *keep(token_list *tokens, const struct token *token)
{
	struct token *kept = arena_copy(token, sizeof(*token));

	vector_push(tokens, kept);
	return kept;
}

static void invalidate(struct token *token, const char *problem)
{
	token->kind = TOKEN_INVALID;
	token->text = problem;
	token->length = strlen(problem);
}

static void check_token(const struct session *session, struct token *token)
{
	const char *problem = token->kind == TOKEN_NUMBER ? number_problem(token) : NULL;

	if (token->kind == TOKEN_ARGUMENT)
		problem = "a script argument cannot refer to another one";
	if (problem)
		invalidate(token, problem);
	if (token->kind == TOKEN_PRIVATE && !token->span.source->is_library &&
	    strverscmp(session->options.compatible, "3.0") < 0)
		token->kind = TOKEN_NAME;
}

/* The text that `reference` stands for, or NULL if there is no such argument. */
static const char *argument_text(struct session *session, const struct token *reference)
{
	const string_list *arguments = &session->options.script_arguments;
	const char *text = token_text(reference);
	AUTO_BUFFER struct buffer quoted = { 0 };
	char *rest;

	if (text[1] == '#')
		return arena_printf(text[0] == '@' ? "\"%zu\"" : "%zu", arguments->count);

	size_t index = strtoull(text + 1, &rest, 10) - 1;

	if (index >= arguments->count)
		return NULL;
	session->used_arguments[index] = true;
	if (text[0] == '$')
		return arena_printf("%s%s", arguments->items[index], rest);
	print_string_literal(&quoted, arguments->items[index], strlen(arguments->items[index]));
	return arena_strdup(quoted.bytes);
}

static void substitute(struct session *session, const struct token *reference, token_list *tokens)
{
	const char *text = argument_text(session, reference);
	size_t given = session->options.script_arguments.count;
	struct lexer lexer;

	if (!text) {
		invalidate(keep(tokens, reference),
			   arena_printf(
				   "there is no script argument %s: %zu %s given after the script",
				   token_text(reference), given, given == 1 ? "was" : "were"));
		return;
	}

	struct source argument = { .text = text, .length = strlen(text) };

	lexer_open(&lexer, &argument);
	while (lexer_next(&lexer)->kind != TOKEN_END && tokens->count <= MAX_TOKENS) {
		struct token *token = keep(tokens, &lexer.token);
		bool is_first = !token->span.offset;

		token->follows_space |= is_first && reference->follows_space;
		token->starts_line = is_first && reference->starts_line;
		token->span = reference->span;
		check_token(session, token);
	}
	lexer_close(&lexer);
}

token_list tokenize(struct session *session, const struct source *source)
{
	token_list tokens = { 0 };
	struct lexer lexer;

	lexer_open(&lexer, source);
	while (lexer_next(&lexer)->kind != TOKEN_END && tokens.count <= MAX_TOKENS) {
		if (lexer.token.kind == TOKEN_ARGUMENT)
			substitute(session, &lexer.token, &tokens);
		else if (lexer.token.kind == TOKEN_OPEN_COMMENT)
			diagnostic_report(diagnostic_new(
				WARNING, "open-comment", lexer.token.span,
				"this comment has no closing '*/', so it runs to the end"));
		else
			check_token(session, keep(&tokens, &lexer.token));
	}
	lexer_close(&lexer);
	return tokens;
}
