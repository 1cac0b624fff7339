// SPDX-License-Identifier: GPL-2.0-or-later
/* What a token says: its text, its description and the value of a literal. */
#include "translator/syntax/token.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST_QUOTE 40U

bool token_is(const struct token *token, const char *text)
{
	return token->length == strlen(text) && !memcmp(token->text, text, token->length);
}

bool token_is_keyword(const struct token *token)
{
	return token->kind >= TOKEN_BREAK && token->kind <= TOKEN_WHILE;
}

bool token_is_word(const struct token *token)
{
	return token->kind == TOKEN_NAME || token->kind == TOKEN_TARGET || token_is_keyword(token);
}

const char *token_text(const struct token *token)
{
	return arena_strndup(token->text, token->length);
}

const char *token_description(const struct token *token)
{
	if (token->kind == TOKEN_END)
		return "the end of the script";
	if (token->kind == TOKEN_EMBEDDED)
		return "embedded C";
	if (token->kind == TOKEN_STRING)
		return "a string";
	return arena_printf("%s'%.*s'", token_is_keyword(token) ? "keyword " : "",
			    (int)MIN(token->length, LONGEST_QUOTE), token->text);
}

struct diagnostic *token_problem(const struct token *token)
{
	return diagnostic_new(PARSE_ERROR, "invalid-token", token->span, "%s", token->text);
}

const char *number_problem(const struct token *token)
{
	const char *text = token_text(token);
	char *end;

	errno = 0;
	(void)strtoull(text, &end, 0);
	/* The language has no binary literals, which newer C libraries read. */
	if (strncasecmp(text, "0b", 2) == 0)
		end = (char *)text + 1;
	if (errno)
		return "this number does not fit in 64 bits";
	if (!*end)
		return NULL;
	if (isdigit((unsigned char)*end))
		return "a number that starts with 0 is octal, and has no digit 8 or 9";
	return "this is not a decimal, octal or hexadecimal number; numbers take no suffix";
}

static const char *decode_digits(const char *at, const char *end, int base, long most, char *byte)
{
	unsigned int value = 0;

	for (; at < end && most-- && isxdigit((unsigned char)*at); at++) {
		int digit = isdigit((unsigned char)*at) ? *at - '0' : (*at | 0x20) - 'a' + 10;

		if (digit >= base)
			break;
		value = value * base + digit;
	}
	*byte = (char)value;
	return at;
}

/* `at` follows a backslash. As in SystemTap, an unknown escape stands for its character. */
static const char *decode_escape(const char *at, const char *end, char *byte)
{
	static const char letters[] = "abtnvfr";
	const char *letter = *at ? strchr(letters, *at) : NULL;

	if (*at >= '0' && *at <= '7')
		return decode_digits(at, end, 8, 3, byte);
	if (*at == 'x' && at + 1 < end && isxdigit((unsigned char)at[1]))
		return decode_digits(at + 1, end, 16, end - at, byte);
	if (letter)
		*byte = "\a\b\t\n\v\f\r"[letter - letters];
	else
		*byte = *at;
	return at + 1;
}

static struct node *string_literal(const struct token *token)
{
	const char *end = token->text + token->length - 1;
	char *bytes = arena_alloc(token->length);
	struct node *node = node_string(token->span, bytes);

	for (const char *at = token->text + 1; at < end;) {
		if (*at != '\\')
			bytes[node->number++] = *at++;
		else if (at[1] == '\n')
			at += 2;
		else if (at[1] == '\r' && at[2] == '\n')
			at += 3;
		else
			at = decode_escape(at + 1, end, &bytes[node->number++]);
	}
	return node;
}

struct node *token_literal(const struct token *token)
{
	if (token->kind == TOKEN_STRING)
		return string_literal(token);
	return node_number(token->span, (int64_t)strtoull(token_text(token), NULL, 0));
}
