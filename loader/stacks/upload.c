// SPDX-License-Identifier: GPL-2.0-or-later
/* A table is sent in parts, each one command. */
#include "loader/stacks/upload.h"

#include <string.h>

#include "lib/object/demangle.h"
#include "lib/util/cleanup.h"

#define PART_SIZE (256 * 1024)

uint32_t upload_table(struct uploader *uploader, enum sp_table_kind kind, const void *table,
		      size_t size)
{
	AUTO_BUFFER struct buffer command = { 0 };
	struct sp_table_part part = { uploader->count + 1, kind, size, 0 };

	while (part.offset < size) {
		size_t length = size - part.offset < PART_SIZE ? size - part.offset : PART_SIZE;

		buffer_resize(&command, 0);
		buffer_append(&command, &part, sizeof(part));
		buffer_append(&command, (const char *)table + part.offset, length);
		transport_send(uploader->transport, SP_COMMAND_TABLE_PART, command.bytes,
			       command.length);
		part.offset += length;
	}
	uploader->bytes += size;
	return ++uploader->count;
}

uint32_t upload_symbols(struct uploader *uploader, const struct sp_symbol_table *table,
			bool demangled)
{
	AUTO_BUFFER struct buffer copy = { 0 };

	if (!demangled || !table->count)
		return upload_table(uploader, SP_TABLE_SYMBOLS, table, table->size);
	buffer_append(&copy, table, sizeof(*table) + table->count * sizeof(table->symbols[0]));
	for (uint32_t i = 0; i < table->count; i++) {
		const char *name = sp_symbol_name(table, &table->symbols[i]);
		AUTO_FREE char *readable = demangle(name);

		((struct sp_symbol_table *)copy.bytes)->symbols[i].name = copy.length;
		buffer_puts(&copy, readable ? readable : name);
		buffer_putc(&copy, '\0');
	}
	if (copy.length > UINT32_MAX)
		return upload_table(uploader, SP_TABLE_SYMBOLS, table, table->size);
	((struct sp_symbol_table *)copy.bytes)->size = copy.length;
	return upload_table(uploader, SP_TABLE_SYMBOLS, copy.bytes, copy.length);
}

void upload_binding(struct uploader *uploader, uint32_t object, struct sp_object_binding binding)
{
	binding.object = object;
	transport_send(uploader->transport, SP_COMMAND_BIND_OBJECT, &binding, sizeof(binding));
}

void upload_preload_request(struct uploader *uploader, const char *path)
{
	transport_send(uploader->transport, SP_COMMAND_REGISTER_FILE, path, strlen(path) + 1);
}

void upload_preload_hint(struct uploader *uploader, const char *path)
{
	AUTO_BUFFER struct buffer command = { 0 };

	buffer_append(&command, path, strlen(path) + 1);
	buffer_putc(&command, SP_PRELOAD_HINT);
	transport_send(uploader->transport, SP_COMMAND_REGISTER_FILE, command.bytes,
		       command.length);
}

void upload_heartbeat(struct uploader *uploader)
{
	upload_preload_request(uploader, "");
}
