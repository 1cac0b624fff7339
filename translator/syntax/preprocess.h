/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The preprocessor: two filters over a list of tokens. In a script, macros are expanded first and
 * conditionals chosen after, as in SystemTap. Each function returns the first fault, or NULL.
 */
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
/* Reads a .stpm file into `macros`. */
struct diagnostic *define_library_macros(struct session *session, const struct source *source,
					 struct name_table *macros);

struct diagnostic *expand_macros(struct session *session, token_list *tokens);

/* In a macro library, conditionals inside a definition are left for when it is used. */
struct diagnostic *choose_conditionals(struct session *session, token_list *tokens,
				       bool is_macro_library);

/* Reads a condition, up to its "%?". */
struct diagnostic *evaluate_condition(struct session *session, struct token_cursor *cursor,
				      bool *result);

#endif
