// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds the names of a script frame. They hold no NUL; all else is made safe when it is printed.
 */
#include "walker.h"

#define ELLIPSIS "..."
#define LAST_CODE_POINT 0x10ffff
#define REPLACEMENT_CHARACTER 0xfffd

void sp_interp_put_byte(struct sp_interp_text *text, sp_u8 byte)
{
	if (text->is_shortened)
		return;
	if (text->length < sizeof(text->bytes) - sizeof(ELLIPSIS)) {
		text->bytes[text->length++] = byte ?: '?';
		return;
	}
	memcpy(text->bytes + text->length, ELLIPSIS, strlen(ELLIPSIS));
	text->length += strlen(ELLIPSIS);
	text->is_shortened = true;
}

void sp_interp_put(struct sp_interp_text *text, const char *literal)
{
	while (*literal)
		sp_interp_put_byte(text, *literal++);
}

void sp_interp_put_number(struct sp_interp_text *text, sp_u64 number)
{
	char digits[21], *first = digits + sizeof(digits) - 1;

	*first = '\0';
	do {
		*--first = '0' + number % 10;
		number /= 10;
	} while (number);
	sp_interp_put(text, first);
}

void sp_interp_put_character(struct sp_interp_text *text, sp_u32 code_point)
{
	static const sp_u8 lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	sp_u32 following;

	if (code_point > LAST_CODE_POINT || (code_point >= 0xd800 && code_point <= 0xdfff))
		code_point = REPLACEMENT_CHARACTER;
	following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
	sp_interp_put_byte(text, lead[following] | code_point >> 6 * following);
	while (following--)
		sp_interp_put_byte(text, 0x80 | (code_point >> 6 * following & 0x3f));
}

void sp_interp_copy(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 address,
		    sp_u64 size)
{
	struct sp_interp_cursor cursor = { .address = address, .left = size };

	while (cursor.left && !text->is_shortened && !sp_interp_failed(walk))
		sp_interp_put_byte(text, sp_interp_next_byte(walk, &cursor));
}

void sp_interp_copy_string(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 address)
{
	struct sp_interp_cursor cursor = { .address = address, .left = ~0ULL };
	sp_u8 byte;

	while (!text->is_shortened && (byte = sp_interp_next_byte(walk, &cursor)))
		sp_interp_put_byte(text, byte);
}
