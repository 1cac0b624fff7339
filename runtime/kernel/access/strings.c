// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads strings and buffers from the target's memory, as they are or quoted. */
#include <linux/mm.h>

#include "memory.h"
#include "../../core/writer.h"

#define STRING_PIECE 128 /* most strings end within one */

#define HIGH_SURROGATES 0xd800
#define LOW_SURROGATES 0xdc00
#define SURROGATE_BITS 10
#define FIRST_PAIRED 0x10000
#define LAST_CODE_POINT 0x10ffff

static sp_string fail_to_copy(struct sp_context *c, enum sp_space space, const char *what,
			      u64 address)
{
	sp_fail(c, "%s %s copy fault at 0x%llx", space == SP_USER_SPACE ? "user" : "kernel", what,
		address);
	return SP_EMPTY;
}

/* No read crosses a page boundary, since the page after the string's end may be unmapped. */
static ssize_t copy_string(struct sp_context *c, enum sp_space space, char *to, u64 address,
			   size_t limit)
{
	size_t length = 0;

	while (length < limit) {
		size_t piece = min3(limit - length, (size_t)STRING_PIECE,
				    (size_t)(PAGE_SIZE - offset_in_page(address + length)));
		const char *end;

		if (!sp_copy_from(c, space, to + length, address + length, piece))
			return -EFAULT;
		end = memchr(to + length, '\0', piece);
		if (end)
			return end - to;
		length += piece;
	}
	return length;
}

sp_string sp_read_string(struct sp_context *c, sp_long space, sp_long address, sp_long limit)
{
	struct sp_writer writer = sp_start_string(c);
	sp_long room = writer.end - writer.next;
	ssize_t length =
		copy_string(c, space, writer.next, address, clamp_t(sp_long, limit, 0, room));
	sp_string text;
	char next;

	if (length == room && limit > room)
		writer.truncated = copy_string(c, space, &next, address + length, 1) != 0;
	writer.next += max_t(ssize_t, length, 0);
	text = sp_finish_string(&writer);
	return length < 0 ? fail_to_copy(c, space, "string", address) : text;
}

/* Quoting only adds to the text, so reading more than a string holds would be wasted. */
static sp_string quote(struct sp_context *c, enum sp_space space, u64 address, sp_long limit,
		       sp_long shown, bool ends_at_nul)
{
	ssize_t length = clamp_t(sp_long, limit, 0, c->string_capacity);
	char *mark = c->scratch, *bytes = sp_scratch(c, length);

	if (!bytes)
		return SP_EMPTY;
	if (ends_at_nul)
		length = copy_string(c, space, bytes, address, length);
	else if (length && !sp_copy_from(c, space, bytes, address, length))
		length = -EFAULT;
	if (length >= 0)
		return sp_return_string(c, mark,
					sp_text_strn(c, SP_BYTES(bytes, length), shown, true));
	c->scratch = mark;
	return fail_to_copy(c, space, ends_at_nul ? "string" : "buffer", address);
}

sp_string sp_quote_string(struct sp_context *c, sp_long space, sp_long address, sp_long limit,
			  sp_long shown)
{
	return quote(c, space, address, limit, shown, true);
}

sp_string sp_quote_buffer(struct sp_context *c, sp_long space, sp_long address, sp_long size,
			  sp_long shown)
{
	return quote(c, space, address, size, shown, false);
}

static u32 next_unit(struct sp_context *c, enum sp_space space, u64 *address, size_t size)
{
	__le32 unit = 0;

	if (!sp_copy_from(c, space, &unit, *address, size))
		fail_to_copy(c, space, "string", *address);
	*address += size;
	return le32_to_cpu(unit);
}

static bool is_surrogate(u32 unit, u32 kind)
{
	return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

static u32 next_code_point(struct sp_context *c, enum sp_space space, u64 *address, size_t size)
{
	u32 point = next_unit(c, space, address, size);

	if (size == sizeof(u16) && is_surrogate(point, HIGH_SURROGATES)) {
		u32 low = next_unit(c, space, address, size);

		if (is_surrogate(low, LOW_SURROGATES))
			return FIRST_PAIRED + ((point - HIGH_SURROGATES) << SURROGATE_BITS) + low -
			       LOW_SURROGATES;
	}
	if (point > LAST_CODE_POINT || is_surrogate(point, HIGH_SURROGATES) ||
	    is_surrogate(point, LOW_SURROGATES))
		sp_fail(c, "invalid UTF-%zu character 0x%x", size * BITS_PER_BYTE, point);
	return point;
}

/* Writes nothing and returns false unless the whole character fits. */
static bool put_utf8(struct sp_writer *writer, u32 point)
{
	int following = (point >= 0x80) + (point >= 0x800) + (point >= FIRST_PAIRED);

	if (writer->end - writer->next <= following)
		return false;
	sp_put_byte(writer, (following ? 0xff80 >> following : 0) | point >> 6 * following);
	while (following--)
		sp_put_byte(writer, 0x80 | (point >> 6 * following & 0x3f));
	return true;
}

sp_string sp_read_wide_string(struct sp_context *c, sp_long space, sp_long address,
			      sp_long unit_size)
{
	struct sp_writer writer = sp_start_string(c);
	u64 next = address;
	u32 point;

	do
		point = next_code_point(c, space, &next,
					unit_size == 2 ? sizeof(u16) : sizeof(u32));
	while (point && !sp_stopped(c) && put_utf8(&writer, point));
	writer.truncated = point && !sp_stopped(c);
	return sp_finish_string(&writer);
}
