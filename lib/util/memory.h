/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Heap allocation that ends the program when memory runs out. The caller frees each result. */
#ifndef SPILE_UTIL_MEMORY_H
#define SPILE_UTIL_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define UNUSED __attribute__((unused))

_Noreturn void out_of_memory(void);
void *must_alloc(size_t size) __attribute__((returns_nonnull)); /* zero-filled */
void *must_realloc(void *block, size_t size) __attribute__((returns_nonnull));
char *must_strdup(const char *text) __attribute__((returns_nonnull));
char *must_printf(const char *format, ...) PRINTF_LIKE(1, 2);
char *must_vprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

#endif
