/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state that the grammar, its token feed and its error reports share. */
#ifndef SPILE_SYNTAX_PARSER_H
#define SPILE_SYNTAX_PARSER_H

#include "lib/util/name_table.h"
#include "translator/syntax/parse.h"
#include "translator/syntax/token.h"

enum recovery {
	RECOVERY_NONE,
	RECOVERY_STATEMENT,  /* feed TOKEN_RESUME next */
	RECOVERY_DEFINITION, /* feed TOKEN_END, to leave the grammar and enter it anew */
};

struct parser {
	struct session *session;
	struct script *script;
	token_list tokens;	 /* ends with TOKEN_END */
	size_t next;		 /* the index of the token to feed */
	size_t start;		 /* where parsing last went on after an error */
	size_t definition_start; /* where the grammar was last entered */
	enum recovery recovery;
	unsigned int syntax_errors;
	struct name_table globals;
	size_t point_steps; /* components made by multiplying braces out */
	struct node *joined_string;
	size_t joined_capacity;
};

/* What could have come where the grammar failed. */
struct expectation {
	bool statement, expression, infix, definition;
	string_list names;
};

/* Turns words into TOKEN_COMPONENT and TOKEN_MEMBER by where they stand, and adds TOKEN_END. */
token_list classify_tokens(const token_list *tokens, const struct source *source);

const struct token *parser_next_token(struct parser *parser);
void parser_overflow(struct parser *parser);
/* Reports the latest token as unexpected, and skips to where parsing can go on. */
void parser_syntax_error(struct parser *parser, const struct expectation *expected);
struct diagnostic *explain_syntax_error(const struct parser *parser, size_t at,
					const struct expectation *expected);
bool begins_next_definition(const struct parser *parser, size_t index);

/* Reports a parse error. `hint` may be NULL. */
void refuse_syntax(const char *tag, struct span span, const char *message, const char *hint);
struct diagnostic *nesting_problem(struct span span);
/* Reports what the grammar accepts but the language does not. */
void check_script(const struct script *script);

#endif
