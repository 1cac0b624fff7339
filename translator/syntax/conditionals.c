// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses between the arms of %( CONDITION %? TOKENS %: TOKENS %). */
#include "translator/syntax/preprocess.h"

struct chooser {
	struct session *session;
	struct token_cursor cursor;
	token_list output;
	bool is_macro_library;
};

static struct diagnostic *choose(struct chooser *chooser, const struct token *opening,
				 unsigned int depth);

static bool at_end_of_arm(const struct token_cursor *cursor)
{
	return cursor->next == cursor->end || cursor_sees(cursor, TOKEN_PP_ELSE) ||
	       cursor_sees(cursor, TOKEN_PP_END);
}

static void skip_arm(struct token_cursor *cursor)
{
	for (size_t depth = 0; cursor->next < cursor->end && (depth || !at_end_of_arm(cursor));
	     cursor->next++) {
		depth += cursor_sees(cursor, TOKEN_PP_IF);
		depth -= cursor_sees(cursor, TOKEN_PP_END);
	}
}

static struct diagnostic *copy_definition(struct chooser *chooser)
{
	struct token_cursor rest = chooser->cursor;
	struct diagnostic *problem = define_macro(&rest, &(struct name_table){ 0 });

	while (chooser->cursor.next < rest.next)
		vector_push(&chooser->output, *chooser->cursor.next++);
	return problem;
}

static struct diagnostic *copy_arm(struct chooser *chooser, unsigned int depth)
{
	struct diagnostic *problem = NULL;

	while (!problem && !at_end_of_arm(&chooser->cursor)) {
		const struct token *token = *chooser->cursor.next++;

		if (token->kind == TOKEN_PP_IF) {
			problem = choose(chooser, token, depth + 1);
			continue;
		}
		vector_push(&chooser->output, token);
		if (chooser->is_macro_library && token_is(token, "@define"))
			problem = copy_definition(chooser);
	}
	return problem;
}

static struct diagnostic *read_arm(struct chooser *chooser, bool is_chosen, unsigned int depth)
{
	if (is_chosen)
		return copy_arm(chooser, depth);
	skip_arm(&chooser->cursor);
	return NULL;
}

static struct diagnostic *choose(struct chooser *chooser, const struct token *opening,
				 unsigned int depth)
{
	bool holds;

	if (depth > MAX_PREPROCESSOR_NESTING)
		return diagnostic_new(PARSE_ERROR, "too-deep", opening->span,
				      "conditionals are nested more than %d deep",
				      MAX_PREPROCESSOR_NESTING);

	struct diagnostic *problem = evaluate_condition(chooser->session, &chooser->cursor, &holds);

	if (!problem)
		problem = read_arm(chooser, holds, depth);
	if (!problem && cursor_take(&chooser->cursor, TOKEN_PP_ELSE))
		problem = read_arm(chooser, !holds, depth);
	if (problem || cursor_take(&chooser->cursor, TOKEN_PP_END))
		return problem;
	return diagnostic_note(cursor_expected(&chooser->cursor, "conditional", "'%)'"),
			       opening->span, "the conditional starts here");
}

struct diagnostic *choose_conditionals(struct session *session, token_list *tokens,
				       bool is_macro_library)
{
	struct chooser chooser = { .session = session,
				   .cursor = cursor_over(tokens),
				   .is_macro_library = is_macro_library };
	struct diagnostic *problem = copy_arm(&chooser, 0);

	if (!problem && chooser.cursor.next < chooser.cursor.end)
		problem = diagnostic_new(PARSE_ERROR, "conditional", (*chooser.cursor.next)->span,
					 "%s has no '%%(' before it",
					 token_description(*chooser.cursor.next));
	*tokens = chooser.output;
	return problem;
}
