/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The preprocessor, a filter over tokens. Each function returns the first fault, or NULL. */
#ifndef SPILE_SYNTAX_PREPROCESS_H
#define SPILE_SYNTAX_PREPROCESS_H

#include "lib/util/name_table.h"
#include "translator/syntax/token.h"

#define MAX_TOKENS 2000000 /* in one file, before and after expansion */
#define MAX_PREPROCESSOR_NESTING 200

struct token_cursor {
	const struct token *const *next, *const *end;
};

static inline struct token_cursor cursor_over(const token_list *tokens)
{
	return (struct token_cursor){ tokens->items, tokens->count ? tokens->items + tokens->count
								   : tokens->items };
}

static inline bool cursor_sees(const struct token_cursor *cursor, int kind)
{
	return cursor->next < cursor->end && (*cursor->next)->kind == kind;
}

/* Takes the next token if it is of that kind. */
static inline const struct token *cursor_take(struct token_cursor *cursor, int kind)
{
	return cursor_sees(cursor, kind) ? *cursor->next++ : NULL;
}

/* Says that `wanted` should come next. The cursor must have moved from its start. */
struct diagnostic *cursor_expected(const struct token_cursor *cursor, const char *tag,
				   const char *wanted);

struct macro {
	const struct token *name;
	string_list parameters;
	struct token_cursor body;
};

/* Reads what follows "@define" into `macros`. */
struct diagnostic *define_macro(struct token_cursor *cursor, struct name_table *macros);

/* `tokens` is a condition with its "%?". */
struct diagnostic *evaluate_condition(struct session *session, const token_list *tokens,
				      bool *result);

/* Expands macros and chooses the arms of conditionals. Definitions are added to `macros`. */
struct diagnostic *preprocess(struct session *session, const struct source *source,
			      struct name_table *macros, token_list *output);

#endif
