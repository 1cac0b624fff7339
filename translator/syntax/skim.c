// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows just enough of the grammar, outside all braces, to see the names that are defined. */
#include "translator/syntax/skim.h"

#include "translator/syntax/token.h"

static void skip_group(struct lexer *lexer, int opening, int closing)
{
	while (lexer->token.kind != opening && lexer->token.kind != TOKEN_END)
		lexer_next(lexer);
	for (size_t depth = 1; depth && lexer->token.kind != TOKEN_END;) {
		int kind = lexer_next(lexer)->kind;

		depth += (kind == opening) - (kind == closing);
	}
	lexer_next(lexer);
}

static bool skim_globals(struct lexer *lexer, string_list *names)
{
	do {
		if (lexer_next(lexer)->kind != TOKEN_NAME)
			return false;
		vector_push(names, token_text(&lexer->token));
		if (lexer_next(lexer)->kind == '%')
			lexer_next(lexer);
		if (lexer->token.kind == '[')
			skip_group(lexer, '[', ']');
		if (lexer->token.kind == '=') {
			if (lexer_next(lexer)->kind == '-')
				lexer_next(lexer);
			while (lexer->token.kind == TOKEN_NUMBER ||
			       lexer->token.kind == TOKEN_STRING)
				lexer_next(lexer);
		}
	} while (lexer->token.kind == ',');
	return true;
}

/* Reads each name that "=" or "+=" follows, and the start of the points after them. */
static bool skim_probe(struct lexer *lexer, string_list *aliases)
{
	while (token_is_word(lexer_next(lexer))) {
		struct token first = lexer->token;

		for (lexer_next(lexer); lexer->token.kind == '.' || lexer->token.kind == '(';) {
			if (lexer->token.kind == '(')
				skip_group(lexer, '(', ')');
			else if (token_is_word(lexer_next(lexer)))
				lexer_next(lexer);
		}
		if (lexer->token.kind != '=' && lexer->token.kind != TOKEN_ADD_ASSIGN)
			break;
		vector_push(aliases, token_text(&first));
	}
	return lexer->token.kind != TOKEN_ARGUMENT;
}

/* Reads at least one token. */
static bool skim_next(struct lexer *lexer, struct defined_names *names)
{
	switch (lexer->token.kind) {
	case TOKEN_FUNCTION:
		if (!token_is_word(lexer_next(lexer)))
			return false;
		vector_push(&names->of_kind[LIBRARY_FUNCTION], token_text(&lexer->token));
		break;
	case TOKEN_GLOBAL:
		return skim_globals(lexer, &names->of_kind[LIBRARY_GLOBAL]);
	case TOKEN_PROBE:
		return skim_probe(lexer, &names->of_kind[LIBRARY_ALIAS]);
	case TOKEN_PRIVATE:
		lexer_next(lexer);
		break;
	case '.':
		if (!token_is_word(lexer_next(lexer)))
			return true;
		break;
	case '{':
		skip_group(lexer, '{', '}');
		return true;
	case '(':
		skip_group(lexer, '(', ')');
		return true;
	case TOKEN_AT_WORD:
		if (token_is(&lexer->token, "@define")) {
			skip_group(lexer, TOKEN_PP_IF, TOKEN_PP_END);
			return true;
		}
		/* No macro of our own tapset defines a name. */
		if (lexer->source->is_included && !token_is(&lexer->token, "@runtime"))
			return false;
		break;
	default:
		break;
	}
	lexer_next(lexer);
	return true;
}

bool skim_names(const struct source *source, struct defined_names *names)
{
	struct lexer lexer;
	bool is_plain = true;

	lexer_open(&lexer, source);
	lexer_next(&lexer);
	while (is_plain && lexer.token.kind != TOKEN_END)
		is_plain = skim_next(&lexer, names);
	lexer_close(&lexer);
	return is_plain;
}

struct defined_names script_names(const struct script *script)
{
	struct defined_names names = { 0 };

	vector_each(function, &script->functions)
		if (!(*function)->is_private)
			vector_push(&names.of_kind[LIBRARY_FUNCTION], (*function)->name);
	vector_each(global, &script->globals)
		if (!(*global)->is_private)
			vector_push(&names.of_kind[LIBRARY_GLOBAL], (*global)->name);
	vector_each(alias, &script->aliases)
		vector_each(name, &(*alias)->names)
			vector_push(&names.of_kind[LIBRARY_ALIAS],
				    (*name)->components.items[0].name);
	return names;
}
