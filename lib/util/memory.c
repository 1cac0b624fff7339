// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void out_of_memory(void)
{
	fprintf(stderr, "ERROR: %s ran out of memory\n", program_invocation_short_name);
	exit(1);
}

static void *checked(void *block)
{
	if (!block)
		out_of_memory();
	return block;
}

void *must_alloc(size_t size)
{
	return checked(calloc(1, size ? size : 1));
}

void *must_realloc(void *block, size_t size)
{
	return checked(realloc(block, size ? size : 1));
}

char *must_strdup(const char *text)
{
	return checked(strdup(text));
}

char *must_vprintf(const char *format, va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0)
		out_of_memory();
	return text;
}

char *must_printf(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = must_vprintf(format, arguments);
	va_end(arguments);
	return text;
}
