// SPDX-License-Identifier: GPL-2.0-or-later
/* Joins the modules' line tables to the kernel's, and lists where each of their functions lies. */
#include "loader/stacks/kernel_lines.h"

#include <string.h>

#include "lib/object/lines.h"
#include "lib/object/symbols.h"
#include "lib/util/cleanup.h"

/* The kernel's own code lies above this. */
#define MODULES_END (SP_KERNEL_ANCHOR_OFFSET / 2)

static void list_functions(symbol_list *functions, Dwfl_Module *module, const char *module_name,
			   uint64_t origin)
{
	for (int i = 0, count = dwfl_module_getsymtab(module); i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr start;
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);

		if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_size)
			continue;
		name = must_printf("%s:%s", module_name, name);
		array_push(functions, (struct listed_symbol){ name, strlen(name), start - origin,
							      .size = symbol.st_size });
	}
}

static void append_lines(struct buffer *table, struct object *object, uint64_t origin)
{
	AUTO_BUFFER struct buffer part = { 0 };

	if (object_line_table(object, origin, &part))
		line_table_append(table, (const struct sp_line_table *)part.bytes);
}

static void add_modules(struct kernel_source *source, struct buffer *lines, symbol_list *functions)
{
	uint64_t next_offset = 1;

	for (const char *name = NULL;
	     (name = module_file_info(source->module, SP_LINES_MODULE_KEY, name));) {
		struct object *object = kernel_source_module(source, name);
		Dwarf_Addr start, end;

		if (!object)
			continue;
		dwfl_module_info(object_module(object), NULL, &start, &end, NULL, NULL, NULL, NULL);
		if (next_offset + (end - start) >= MODULES_END)
			continue;
		append_lines(lines, object, start - next_offset);
		list_functions(functions, object_module(object), name, start - next_offset);
		next_offset += end - start + 1;
	}
}

void upload_kernel_lines(struct kernel_source *source, struct uploader *uploader)
{
	struct sp_object_binding binding = { 0 };
	AUTO_BUFFER struct buffer lines = { 0 };
	symbol_list functions = { 0 };
	uint64_t anchor;
	struct object *image = kernel_source_image(source, &anchor);

	add_modules(source, &lines, &functions);
	if (image)
		append_lines(&lines, image, anchor - SP_KERNEL_ANCHOR_OFFSET);
	if (lines.length && functions.count) {
		AUTO_FREE struct sp_symbol_table *table = symbol_list_to_table(&functions, false);

		binding.tables[SP_TABLE_SYMBOLS] = upload_symbols(uploader, table, false);
	}
	if (lines.length) {
		binding.tables[SP_TABLE_LINES] =
			upload_table(uploader, SP_TABLE_LINES, lines.bytes, lines.length);
		upload_binding(uploader, SP_KERNEL_OBJECT, binding);
	}
	vector_each(function, &functions)
		free((char *)function->name);
	free(functions.items);
}
