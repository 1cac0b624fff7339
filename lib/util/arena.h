/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Memory that is never freed: the translator's trees, types and names. staprun may run for months,
 * so it uses this only for what it allocates once. It is not thread-safe.
 */
#ifndef SPILE_UTIL_ARENA_H
#define SPILE_UTIL_ARENA_H

#include "lib/util/memory.h"

#define arena_new(type) ((type *)arena_alloc(sizeof(type)))

void *arena_alloc(size_t size) __attribute__((returns_nonnull)); /* zero-filled */
void *arena_copy(const void *bytes, size_t size);
char *arena_strdup(const char *text);
char *arena_strndup(const char *text, size_t length); /* copies exactly `length` bytes */
char *arena_printf(const char *format, ...) PRINTF_LIKE(1, 2);
char *arena_vprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Returns `items`, or a larger copy when all *capacity of them are in use. */
void *arena_make_room(void *items, size_t count, size_t *capacity, size_t item_size);

#endif
