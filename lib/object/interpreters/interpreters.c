// SPDX-License-Identifier: GPL-2.0-or-later
/* Offers an object to each recogniser whose marker it defines. */
#include "lib/object/interpreters/interpreters.h"

#include <limits.h>
#include <string.h>

#include "lib/object/interpreters/recognizer.h"
#include "lib/object/machine.h"

#define RECOGNIZER(number, name, language, title) { number, &name##_recognizer },

/* The first that accepts an object gets it. */
static const struct entry {
	unsigned number;
	const struct recognizer *recognizer;
} entries[] = { SP_INTERPRETERS(RECOGNIZER) };

static bool is_marker(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(entries); i++) {
		const struct recognizer *recognizer = entries[i].recognizer;

		for (size_t j = 0; j < COUNT_OF(recognizer->markers) && recognizer->markers[j]; j++)
			if (!strcmp(name, recognizer->markers[j]))
				return true;
	}
	return false;
}

/* Tells most names from every marker. A name that is not empty has at least two bytes. */
static unsigned char hash_of_start(const char *name)
{
	return *name ? name[0] * 31 + name[1] : 0;
}

bool may_have_interpreter(const struct sp_symbol_table *symbols)
{
	bool starts_marker[UCHAR_MAX + 1] = { false };

	for (size_t i = 0; i < COUNT_OF(entries); i++) {
		const struct recognizer *recognizer = entries[i].recognizer;

		for (size_t j = 0; j < COUNT_OF(recognizer->markers) && recognizer->markers[j]; j++)
			starts_marker[hash_of_start(recognizer->markers[j])] = true;
	}
	for (uint32_t i = 0; i < symbols->count; i++) {
		const char *name = sp_symbol_name(symbols, &symbols->symbols[i]);

		if (starts_marker[hash_of_start(name)] && is_marker(name))
			return true;
	}
	return false;
}

static bool has_marker(const struct object *object, const struct recognizer *recognizer)
{
	for (size_t i = 0; i < COUNT_OF(recognizer->markers) && recognizer->markers[i]; i++)
		if (find_symbol(object, recognizer->markers[i], NULL))
			return true;
	return false;
}

static void list_segments(const struct object *object, struct sp_interpreter_table *table)
{
	size_t count = 0;

	for (size_t i = 0; i < object->segment_count && count < COUNT_OF(table->segments); i++) {
		const GElf_Phdr *segment = &object->segments[i];

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
			table->segments[count++] = (struct sp_interpreter_segment){
				segment->p_offset, segment->p_filesz, segment->p_vaddr
			};
	}
}

static bool try_recognizer(struct object *object, const struct entry *entry, struct buffer *result)
{
	const size_t size = sizeof(struct sp_interpreter_table) + entry->recognizer->layout_size;
	struct sp_interpreter_table *table = must_alloc(size);
	struct recognition found = { object, machine_of(object)->unwind, table, table->layout };
	bool is_found;

	*table = (struct sp_interpreter_table){ .magic = SP_INTERPRETER_MAGIC,
						.version = SP_INTERPRETER_VERSION,
						.size = size,
						.interpreter = entry->number };
	list_segments(object, table);
	is_found = entry->recognizer->recognize(&found);
	if (object->header.e_ident[EI_CLASS] != ELFCLASS64)
		refuse(&found, "it is a 32-bit build");
	if (is_found)
		buffer_append(result, table, size);
	free(table);
	return is_found;
}

bool object_interpreter_table(struct object *object, struct buffer *table)
{
	for (size_t i = 0; machine_of(object) && i < COUNT_OF(entries); i++)
		if (has_marker(object, entries[i].recognizer) &&
		    try_recognizer(object, &entries[i], table))
			return true;
	return false;
}
