// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/arena.h"

#include <obstack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/cleanup.h"

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free
#define CHUNK_SIZE (256 * 1024)
#define SHORT_TEXT 256

static struct obstack arena;

void *arena_alloc(size_t size)
{
	if (!arena.chunk) {
		obstack_alloc_failed_handler = out_of_memory;
		obstack_begin(&arena, CHUNK_SIZE);
	}
	return memset(obstack_alloc(&arena, size), 0, size);
}

void *arena_copy(const void *bytes, size_t size)
{
	return size ? memcpy(arena_alloc(size), bytes, size) : NULL;
}

char *arena_strndup(const char *text, size_t length)
{
	char *copy = arena_alloc(length + 1);

	return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(const char *text)
{
	return arena_strndup(text, strlen(text));
}

char *arena_vprintf(const char *format, va_list arguments)
{
	char line[SHORT_TEXT];
	va_list again;

	va_copy(again, arguments);

	int length = vsnprintf(line, sizeof(line), format, arguments);
	AUTO_FREE char *text = (size_t)length < sizeof(line) ? NULL : must_vprintf(format, again);

	va_end(again);
	return arena_strdup(text ?: line);
}

char *arena_printf(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = arena_vprintf(format, arguments);
	va_end(arguments);
	return text;
}

void *arena_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
	if (count < *capacity)
		return items;
	*capacity = count ? 2 * count : 2;
	void *larger = arena_alloc(*capacity * item_size);

	return count ? memcpy(larger, items, count * item_size) : larger;
}
