// SPDX-License-Identifier: GPL-2.0-or-later
/* The tapset's functions that search and split strings. */
#include "writer.h"

#include "base/bytes.h"
#include "context.h"

#define BYTES_PER_STEP 32

sp_long sp_strlen(SP_UNUSED struct sp_context *c, sp_string text)
{
	return text.length;
}

sp_string sp_substr(SP_UNUSED struct sp_context *c, sp_string text, sp_long start, sp_long length)
{
	if (start < 0 || start >= text.length || length <= 0)
		return SP_EMPTY;
	if (length > text.length - start)
		length = text.length - start;
	return SP_BYTES(text.bytes + start, length);
}

sp_long sp_stringat(struct sp_context *c, sp_string text, sp_long position)
{
	if (position < 0 || position >= text.length) {
		sp_fail(c, "Position out of bounds");
		return 0;
	}
	return (signed char)text.bytes[position];
}

sp_long sp_strpos(struct sp_context *c, sp_string text, sp_string wanted)
{
	if (!wanted.length)
		return 0;
	sp_pace(c, text.length / BYTES_PER_STEP);
	for (sp_u32 at = 0; at + wanted.length <= text.length; at++) {
		if (text.bytes[at] != wanted.bytes[0])
			continue;
		if (sp_same_bytes(text.bytes + at, wanted.bytes, wanted.length))
			return at;
		sp_pace(c, wanted.length / BYTES_PER_STEP);
		if (sp_stopped(c))
			break;
	}
	return -1;
}

/* The digit's value, or a number above every base. */
static sp_u32 digit_at(sp_string text, sp_u32 at)
{
	char character = at < text.length ? text.bytes[at] : '\0', lower = (char)(character | 0x20);

	if (character >= '0' && character <= '9')
		return character - '0';
	return lower >= 'a' && lower <= 'f' ? (sp_u32)(lower - 'a' + 10) : ~0U;
}

/* As the kernel's simple_strtol(): no spaces or '+', digits up to 'f', and overflow wraps. */
sp_long sp_strtol(SP_UNUSED struct sp_context *c, sp_string text, sp_long base)
{
	bool negative = text.length && text.bytes[0] == '-';
	sp_u32 at = negative, radix = base;
	bool leading_zero = digit_at(text, at) == 0;
	bool has_prefix =
		leading_zero && at + 1 < text.length && (text.bytes[at + 1] | 0x20) == 'x';
	sp_u64 value = 0;

	if (!radix)
		radix = has_prefix ? 16 : leading_zero ? 8 : 10;
	if (radix == 16 && has_prefix)
		at += 2;
	for (; digit_at(text, at) < radix; at++)
		value = value * radix + digit_at(text, at);
	return (sp_long)(negative ? -value : value);
}

sp_string sp_str_replace(struct sp_context *c, sp_string text, sp_string wanted,
			 sp_string replacement)
{
	struct sp_writer writer = sp_start_string(c);
	sp_long at;

	while (wanted.length && (at = sp_strpos(c, text, wanted)) >= 0) {
		sp_put(&writer, text.bytes, at);
		sp_put_string(&writer, replacement);
		text = sp_substr(c, text, at + wanted.length, text.length);
	}
	sp_put_string(&writer, text);
	return sp_finish_string(&writer);
}

sp_string sp_word(struct sp_context *c, sp_string words, sp_long index)
{
	for (; index >= 0; index--) {
		sp_long end = sp_strpos(c, words, SP_TEXT(" "));

		if (end < 0)
			return index ? SP_EMPTY : words;
		if (!index)
			return sp_substr(c, words, 0, end);
		words = sp_substr(c, words, end + 1, words.length);
	}
	return SP_EMPTY;
}

struct tokenizer {
	sp_u32 at, length;
	char text[];
};

static bool is_at_delimiter(struct sp_context *c, const struct tokenizer *tokenizer,
			    sp_string delimiters)
{
	sp_pace(c, 1 + delimiters.length / BYTES_PER_STEP);
	return delimiters.length &&
	       memchr(delimiters.bytes, tokenizer->text[tokenizer->at], delimiters.length);
}

sp_string sp_tokenize(struct sp_context *c, sp_string text, sp_string delimiters)
{
	bool fresh;
	struct tokenizer *tokenizer = sp_context_state(
		c, SP_STATE_TOKENIZE, sizeof(*tokenizer) + c->string_capacity, &fresh);
	sp_u32 start, length;

	if (!tokenizer)
		return SP_EMPTY;
	if (fresh || text.length) {
		tokenizer->at = 0;
		tokenizer->length = sp_substr(c, text, 0, c->string_capacity).length;
		sp_move_bytes(tokenizer->text, text.bytes, tokenizer->length);
	}
	while (tokenizer->at < tokenizer->length && is_at_delimiter(c, tokenizer, delimiters))
		tokenizer->at++;
	start = tokenizer->at;
	while (tokenizer->at < tokenizer->length && !is_at_delimiter(c, tokenizer, delimiters))
		tokenizer->at++;
	length = tokenizer->at - start;
	/* The delimiter is used up, even if the next call has others. */
	tokenizer->at += tokenizer->at < tokenizer->length;
	return sp_copy(c, SP_BYTES(tokenizer->text + start, length));
}
