// SPDX-License-Identifier: GPL-2.0-or-later
/* Validates interpreter tables. A layout needs no check: a walker is safe with any. */
#include "formats/interpreter_table.h"

#include "formats/freestanding.h"

#define NAMES(number, name, language, title) [number] = { language, title },

static const struct {
	const char *language, *title;
} names[SP_INTERPRETER_NUMBERS] = { SP_INTERPRETERS(NAMES) };

const char *sp_interpreter_language(sp_u32 interpreter)
{
	return interpreter < SP_INTERPRETER_NUMBERS ? names[interpreter].language : NULL;
}

const char *sp_interpreter_title(sp_u32 interpreter)
{
	return interpreter < SP_INTERPRETER_NUMBERS ? names[interpreter].title : NULL;
}

/* The text goes into a warning, and comes from a file that any user may have made. */
static bool is_plain_text(const char *text, sp_size size)
{
	for (; size && *text; size--, text++)
		if ((sp_u8)*text < ' ' || (sp_u8)*text > '~')
			return false;
	return size;
}

const char *sp_interpreter_table_check(const void *bytes, sp_size size)
{
	const struct sp_interpreter_table *table = bytes;

	if (size < sizeof(*table) || table->magic != SP_INTERPRETER_MAGIC ||
	    table->version != SP_INTERPRETER_VERSION || table->size != size)
		return "its header is wrong";
	if (!sp_interpreter_language(table->interpreter))
		return "its interpreter is unknown";
	if (!is_plain_text(table->release, sizeof(table->release)) ||
	    !is_plain_text(table->refusal, sizeof(table->refusal)))
		return "its texts are damaged";
	return NULL;
}
