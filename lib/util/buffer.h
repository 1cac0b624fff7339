/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A growing run of bytes on the heap. Zero-filled is empty; the bytes are followed by a NUL. */
#ifndef SPILE_UTIL_BUFFER_H
#define SPILE_UTIL_BUFFER_H

#include "lib/util/memory.h"

struct buffer {
	char *bytes;
	size_t length, capacity;
};

#define AUTO_BUFFER __attribute__((cleanup(buffer_free)))

/* Makes room for `size` more bytes and returns where they go; buffer_resize() then claims them. */
char *buffer_reserve(struct buffer *buffer, size_t size);
void buffer_resize(struct buffer *buffer, size_t length); /* within what was reserved */
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_putc(struct buffer *buffer, char byte);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void buffer_remove(struct buffer *buffer, size_t offset, size_t size);
const char *buffer_text(const struct buffer *buffer); /* never NULL */
void buffer_free(struct buffer *buffer);

#endif
