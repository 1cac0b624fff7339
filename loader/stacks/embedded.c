// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads SP_EMBEDDED_SECTION, and matches its objects by contents, never by path. */
#include "loader/stacks/embedded.h"

#include <stdlib.h>
#include <string.h>

struct reader {
	const char *next;
	size_t left;
};

static bool take(struct reader *reader, void *to, size_t size)
{
	if (size > reader->left)
		return false;
	memcpy(to, reader->next, size);
	reader->next += size;
	reader->left -= size;
	return true;
}

/* A copy is aligned, which the section's bytes are not. NULL if there are too few. */
static void *take_copy(struct reader *reader, size_t size)
{
	void *copy = size && size <= reader->left ? must_alloc(size) : NULL;

	if (copy)
		take(reader, copy, size);
	return copy;
}

/* NULL, or what is wrong. */
static const char *read_object(struct reader *reader, struct embedded_object *object)
{
	struct sp_embedded_object entry;
	const char *fault;

	if (!take(reader, &entry, sizeof(entry)))
		return "it ends early";
	object->build_id_offset = entry.build_id_offset;
	object->identity_size = entry.sizes[SP_PART_IDENTITY];
	object->path = take_copy(reader, entry.sizes[SP_PART_PATH]);
	object->identity = take_copy(reader, entry.sizes[SP_PART_IDENTITY]);
	object->unwind = take_copy(reader, entry.sizes[SP_PART_UNWIND]);
	object->symbols = take_copy(reader, entry.sizes[SP_PART_SYMBOLS]);
	if (!object->path || !object->identity || !object->unwind || !object->symbols ||
	    object->path[entry.sizes[SP_PART_PATH] - 1])
		return "it ends early";
	fault = sp_unwind_table_check(object->unwind, entry.sizes[SP_PART_UNWIND]);
	return fault ? fault : sp_symbol_table_check(object->symbols, entry.sizes[SP_PART_SYMBOLS]);
}

struct error *embedded_read(const struct module_file *module, struct embedded_object **list)
{
	struct sp_embedded_header header = { 0 };
	struct reader reader = { 0 };
	const char *fault = NULL;

	reader.next = module_file_section(module, SP_EMBEDDED_SECTION, &reader.left);
	if (!reader.next)
		return NULL;
	if (!take(&reader, &header, sizeof(header)) || header.version != SP_EMBEDDED_VERSION)
		fault = "its version is unknown";
	for (uint32_t i = 0; i < header.count && !fault; i++) {
		*list = must_alloc(sizeof(**list));
		fault = read_object(&reader, *list);
		list = &(*list)->next;
	}
	if (!fault)
		return NULL;
	return error_advise(error_new("a table in '%s' cannot be used: %s", module->path, fault),
			    "build the module again, with this version of stap");
}

void embedded_free(struct embedded_object *list)
{
	while (list) {
		struct embedded_object *next = list->next;

		free(list->path);
		free(list->identity);
		free(list->unwind);
		free(list->symbols);
		free(list);
		list = next;
	}
}

const struct embedded_object *embedded_find_by_head(const struct embedded_object *list,
						    const struct sp_object_description *description)
{
	for (; list; list = list->next)
		if (list->build_id_offset && list->build_id_offset < description->head_size &&
		    list->identity_size <= description->head_size - list->build_id_offset &&
		    !memcmp(description->head + list->build_id_offset, list->identity,
			    list->identity_size))
			return list;
	return NULL;
}

const struct embedded_object *embedded_find(const struct embedded_object *list,
					    const struct buffer *identity)
{
	for (; list; list = list->next)
		if (list->identity_size == identity->length &&
		    !memcmp(list->identity, identity->bytes, identity->length))
			return list;
	return NULL;
}
