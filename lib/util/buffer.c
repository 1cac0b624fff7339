// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_reserve(struct buffer *buffer, size_t size)
{
	size_t needed = buffer->length + size + 1;

	if (needed > buffer->capacity) {
		buffer->capacity = needed + needed / 2 + 64;
		buffer->bytes = must_realloc(buffer->bytes, buffer->capacity);
	}
	return buffer->bytes + buffer->length;
}

void buffer_resize(struct buffer *buffer, size_t length)
{
	buffer->length = length;
	if (buffer->bytes)
		buffer->bytes[length] = '\0';
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
	char *end = buffer_reserve(buffer, size);

	if (size)
		memcpy(end, bytes, size);
	buffer_resize(buffer, buffer->length + size);
}

void buffer_puts(struct buffer *buffer, const char *text)
{
	buffer_append(buffer, text, strlen(text));
}

void buffer_putc(struct buffer *buffer, char byte)
{
	buffer_append(buffer, &byte, 1);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
	char *text;
	int length = vasprintf(&text, format, arguments); /* a "%c" may write a NUL */

	if (length < 0)
		out_of_memory();
	buffer_append(buffer, text, length);
	free(text);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(buffer, format, arguments);
	va_end(arguments);
}

void buffer_remove(struct buffer *buffer, size_t offset, size_t size)
{
	if (!size)
		return;
	memmove(buffer->bytes + offset, buffer->bytes + offset + size,
		buffer->length - offset - size);
	buffer_resize(buffer, buffer->length - size);
}

const char *buffer_text(const struct buffer *buffer)
{
	return buffer->length ? buffer->bytes : "";
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}
