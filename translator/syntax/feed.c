// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Adjusts tokens to their context before Bison sees them. After "->" and in a probe point, a
 * keyword is an ordinary name. In a probe point, adjacent words and "*" are joined into one token.
 */
#include "translator/syntax/parser.h"

struct point_state {
	bool is_active;	      /* between "probe" and its body */
	bool wants_component; /* where "{" opens alternatives, and not the body */
	size_t parentheses;
};

static struct token *reclassified(const struct token *token, int kind)
{
	struct token *copy = arena_copy(token, sizeof(*token));

	copy->kind = kind;
	return copy;
}

static bool fits_component(const struct token *token)
{
	return token_is_word(token) || token->kind == '*';
}

static struct token *glue_component(const token_list *tokens, size_t *index)
{
	struct token *component = reclassified(tokens->items[*index], TOKEN_COMPONENT);
	AUTO_BUFFER struct buffer text = { 0 };

	buffer_append(&text, component->text, component->length);
	for (; *index + 1 < tokens->count; ++*index) {
		const struct token *piece = tokens->items[*index + 1];

		if (piece->follows_space || !fits_component(piece))
			break;
		buffer_append(&text, piece->text, piece->length);
		if (piece->span.source == component->span.source &&
		    piece->span.offset == component->span.offset + component->span.length)
			component->span.length += piece->span.length;
	}
	component->text = arena_strdup(text.bytes);
	component->length = text.length;
	return component;
}

static void follow(struct point_state *state, int kind)
{
	if (kind == TOKEN_PROBE) {
		*state = (struct point_state){ .is_active = true, .wants_component = true };
		return;
	}
	if (kind == '{') {
		state->is_active &= state->wants_component;
		return;
	}
	if (kind == '(')
		state->parentheses++;
	else if (kind == ')' && state->parentheses)
		state->parentheses--;
	state->wants_component =
		state->is_active && !state->parentheses &&
		(kind == '.' || kind == ',' || kind == '=' || kind == TOKEN_ADD_ASSIGN);
}

/* The end is shown just after the last token, not on some empty line below it. */
static struct token *end_token(const token_list *tokens, const struct source *source)
{
	struct token *end = arena_new(struct token);

	*end = (struct token){ .kind = TOKEN_END, .text = "", .span.source = source };
	if (tokens->count) {
		const struct span *last = &tokens->items[tokens->count - 1]->span;

		while (last->origin)
			last = last->origin;
		end->span.offset = last->offset + last->length;
	}
	return end;
}

token_list classify_tokens(const token_list *tokens, const struct source *source)
{
	struct point_state state = { 0 };
	token_list output = { 0 };
	int previous = TOKEN_END;

	for (size_t index = 0; index < tokens->count; index++) {
		const struct token *token = tokens->items[index];

		if (state.wants_component && fits_component(token))
			token = glue_component(tokens, &index);
		else if (previous == TOKEN_ARROW && token_is_word(token))
			token = reclassified(token, TOKEN_MEMBER);
		/*
		 * "return" needs no value before a "}", which one token of lookahead cannot tell.
		 */
		if (previous == TOKEN_RETURN && token->kind == '}')
			vector_push(&output, reclassified(token, ';'));
		follow(&state, token->kind);
		vector_push(&output, token);
		previous = token->kind;
	}
	vector_push(&output, end_token(tokens, source));
	return output;
}
