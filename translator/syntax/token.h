/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tokens, and the lexer that cuts a source into them. */
#ifndef SPILE_SYNTAX_TOKEN_H
#define SPILE_SYNTAX_TOKEN_H

#include "translator/session.h"
#include "translator/syntax/ast.h"
#include "translator/syntax/grammar.h"

struct token {
	int kind;	  /* a TOKEN_ constant of the grammar, or a character that stands alone */
	enum opcode op;	  /* of an operator */
	const char *text; /* as written, not terminated; for TOKEN_INVALID, what is wrong */
	uint32_t length;
	bool follows_space, starts_line;
	struct span span;
};

typedef VECTOR(const struct token *) token_list;

struct lexer {
	void *scanner;
	const struct source *source;
	struct token token; /* the latest; at the end its kind is TOKEN_END */
	uint32_t offset;
};

/* Allocates nothing for each token, so that skimming a library file is cheap. */
void lexer_open(struct lexer *lexer, const struct source *source);
const struct token *lexer_next(struct lexer *lexer);
void lexer_close(struct lexer *lexer);

/*
 * All tokens but TOKEN_END, with script arguments put in. A fault becomes a TOKEN_INVALID, which
 * is an error only if it is not skipped by a conditional.
 */
token_list tokenize(struct session *session, const struct source *source);

bool token_is(const struct token *token, const char *text);
bool token_is_keyword(const struct token *token);
bool token_is_word(const struct token *token); /* a name, a $name or a keyword */
const char *token_text(const struct token *token);
/* For messages: "'+'", "keyword 'next'", "the end of the script". */
const char *token_description(const struct token *token);
/* The NODE_NUMBER or NODE_STRING that a literal stands for. */
struct node *token_literal(const struct token *token);
/* NULL if a TOKEN_NUMBER's text is a number; else what is wrong with it. */
const char *number_problem(const struct token *token);
/* The error that a TOKEN_INVALID stands for. */
struct diagnostic *token_problem(const struct token *token);

#endif
