// SPDX-License-Identifier: GPL-2.0-or-later
/* Demangles through libiberty, whose callback interface lets the length of a name be bounded. */
#include "lib/object/demangle.h"

#include <libiberty/demangle.h>
#include <string.h>

#include "lib/util/buffer.h"
#include "lib/util/cleanup.h"

/* A name's parts refer to each other, so a short symbol can stand for an enormous one. */
#define LONGEST_NAME 16384

static void collect(const char *text, size_t length, void *argument)
{
	struct buffer *name = argument;

	if (name->length <= LONGEST_NAME)
		buffer_append(name, text, length);
}

static char *demangle_with(const char *symbol, int options)
{
	if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
		return NULL;

	/* What follows '@', as in "@plt", is no part of the mangling. */
	const char *suffix = strchrnul(symbol, '@');
	AUTO_FREE char *mangled = must_printf("%.*s", (int)(suffix - symbol), symbol);
	AUTO_BUFFER struct buffer name = { 0 };

	/* Rust goes first, since its legacy symbols are also valid C++. */
	if (!rust_demangle_callback(mangled, options, collect, &name)) {
		buffer_free(&name);
		name = (struct buffer){ 0 };
		if (!cplus_demangle_v3_callback(mangled, options, collect, &name))
			return NULL;
	}
	if (!name.length || name.length > LONGEST_NAME)
		return NULL;
	return must_printf("%s%s", buffer_text(&name), suffix);
}

char *demangle(const char *symbol)
{
	return demangle_with(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
}

char *demangle_name_only(const char *symbol)
{
	return demangle_with(symbol, DMGL_ANSI);
}
