// SPDX-License-Identifier: GPL-2.0-or-later
/* Carries strings and output between a script and its embedded C. */
#include <linux/kernel.h>

#include "../../core/context.h"
#include "../../core/writer.h"
#include "../access/memory.h"

#include <spile/embedded_calls.h>
#include <spile/strings.h>

struct pt_regs *sp_embedded_registers(const struct sp_context *c)
{
	return sp_event_of(c)->regs;
}

void sp_embedded_copy(struct sp_context *c, char *to, sp_u32 size, sp_string string)
{
	char *mark = c->scratch;
	sp_string text = sp_truncate(sp_text(c, string), size - 1);

	if (text.length)
		memcpy(to, text.bytes, text.length);
	to[text.length] = '\0';
	c->scratch = mark;
}

const char *sp_embedded_text(struct sp_context *c, sp_u32 size, sp_string string)
{
	char *text = sp_scratch(c, string.stack ? size : min(size, string.length + 1));

	if (!text)
		return "";
	sp_embedded_copy(c, text, size, string);
	return text;
}

void sp_embedded_return(char *to, const char *text, sp_u32 size)
{
	sp_u32 length = sp_truncate(SP_BYTES(text, strnlen(text, size)), size - 1).length;

	memmove(to, text, length);
	to[length] = '\0';
}

/* The kernel's %p hides an address, and SystemTap's shows it. The result is a temporary. */
static const char *with_plain_pointers(struct sp_context *c, const char *format)
{
	char *copy = strstr(format, "%p") ? sp_scratch(c, 3 * strlen(format)) : NULL, *next = copy;

	if (!copy)
		return format;
	while (*format) {
		if (!strncmp(format, "%p", 2)) {
			next += sprintf(next, "0x%%lx");
			format += 2;
			continue;
		}
		if (!strncmp(format, "%%", 2))
			*next++ = *format++;
		*next++ = *format++;
	}
	*next = '\0';
	return copy;
}

/* What does not fit in the scratch that is left is an error, and is not truncated. */
void sp_embedded_printf(struct sp_context *c, const char *format, ...)
{
	char *mark = c->scratch;
	const char *plain = with_plain_pointers(c, format);
	size_t room = c->scratch_end - c->scratch;
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(c->scratch, room, plain, arguments);
	va_end(arguments);
	if ((size_t)length < room)
		sp_write(c, c->scratch, length);
	else
		sp_fail(c, "STAP_PRINTF of %d bytes is too long; raise -DMAXSTRINGLEN", length);
	c->scratch = mark;
}

void sp_embedded_warn(struct sp_context *c, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vscnprintf(c->scratch, c->scratch_end - c->scratch, format, arguments);
	va_end(arguments);
	sp_warn(c, SP_BYTES(c->scratch, length));
}

sp_u64 sp_embedded_read(struct sp_context *c, bool is_user, sp_u64 address, sp_long size)
{
	return sp_read_number(c, is_user ? SP_USER_SPACE : SP_EITHER_SPACE, address, size);
}

void sp_embedded_read_string(struct sp_context *c, char *to, sp_u64 address, sp_long size)
{
	char *mark = c->scratch;

	if (size > 0)
		sp_embedded_copy(c, to, min_t(sp_long, size, U32_MAX),
				 sp_read_string(c, SP_EITHER_SPACE, address, size - 1));
	c->scratch = mark;
}

void sp_embedded_read_bytes(struct sp_context *c, void *to, sp_u64 address, sp_size size)
{
	for (sp_size i = 0; i < size && !sp_stopped(c); i++) {
		u8 byte = sp_read_number(c, SP_EITHER_SPACE, address + i, 1);

		if (to)
			((u8 *)to)[i] = byte;
	}
}

void sp_embedded_write(struct sp_context *c, bool is_user, sp_u64 address, sp_long size,
		       sp_long value)
{
	sp_store_bits(c, is_user ? SP_USER_SPACE : SP_EITHER_SPACE, address, 0,
		      size * BITS_PER_BYTE, value);
}

unsigned long sp_embedded_copy_from_user(struct sp_context *c, void *to, const void *from,
					 sp_size size)
{
	return sp_read_user(c, to, (unsigned long)from, size) ? 0 : size;
}

long sp_embedded_string_from_user(struct sp_context *c, char *to, const char *from, long size)
{
	long length = 0;

	for (; length < size; length++) {
		if (sp_embedded_copy_from_user(c, to + length, from + length, 1))
			return -EFAULT;
		if (!to[length])
			break;
	}
	return length;
}
