/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The syntax of a printf conversion, which the translator checks and the runtime carries out. */
#ifndef SPILE_CONVERSION_H
#define SPILE_CONVERSION_H

#include <spile/types.h>

#define SP_FLAG_ZERO 0x1
#define SP_FLAG_PLUS 0x2
#define SP_FLAG_SPACE 0x4
#define SP_FLAG_LEFT 0x8
#define SP_FLAG_ALTERNATE 0x10

/* A width or precision is one of these two, or a number that is capped at SP_FIELD_MAX. */
#define SP_FIELD_ABSENT (-1)
#define SP_FIELD_ARGUMENT (-2) /* "*": a long, passed before the value; the width's comes first */
#define SP_FIELD_MAX 8192

struct sp_conversion {
	unsigned int flags;
	int width, precision;
	char letter; /* '%' takes no value, 's' a string, and the others a long */
};

static inline unsigned int sp_conversion_flag(char character)
{
	switch (character) {
	case '+':
		return SP_FLAG_PLUS;
	case ' ':
		return SP_FLAG_SPACE;
	case '-':
		return SP_FLAG_LEFT;
	case '#':
		return SP_FLAG_ALTERNATE;
	default:
		return 0;
	}
}

static inline const char *sp_parse_field(const char *text, int *field)
{
	if (*text == '*') {
		*field = SP_FIELD_ARGUMENT;
		return text + 1;
	}
	if (*text < '0' || *text > '9')
		return text;
	for (*field = 0; *text >= '0' && *text <= '9'; text++) {
		*field = *field * 10 + (*text - '0');
		if (*field > SP_FIELD_MAX)
			*field = SP_FIELD_MAX;
	}
	return text;
}

static inline bool sp_is_conversion_letter(char letter)
{
	return letter == 'd' || letter == 's' || letter == 'x' || letter == 'p' || letter == 'u' ||
	       letter == 'i' || letter == 'o' || letter == 'X' || letter == 'c' || letter == 'b' ||
	       letter == 'm' || letter == 'M';
}

/* `text` follows a '%'. Returns what follows the conversion, or a null pointer if it is invalid. */
static inline const char *sp_parse_conversion(const char *text, struct sp_conversion *conversion)
{
	*conversion = (struct sp_conversion){ 0, SP_FIELD_ABSENT, SP_FIELD_ABSENT, *text };
	if (*text == '%' || sp_is_conversion_letter(*text))
		return text + 1;
	/* After another flag, SystemTap takes a 0 as part of the width. */
	for (; *text == '0'; text++)
		conversion->flags = SP_FLAG_ZERO;
	for (; sp_conversion_flag(*text); text++)
		conversion->flags |= sp_conversion_flag(*text);
	text = sp_parse_field(text, &conversion->width);
	if (*text == '.')
		text = sp_parse_field(text + 1, &conversion->precision);
	for (int longs = 0; longs < 2 && *text == 'l'; longs++)
		text++;
	conversion->letter = *text;
	return sp_is_conversion_letter(*text) ? text + 1 : (const char *)0;
}

#endif
