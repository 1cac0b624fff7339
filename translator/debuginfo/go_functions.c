// SPDX-License-Identifier: GPL-2.0-or-later
/* What the function table of a Go program tells, with or without its symbols. */
#include <string.h>

#include "lib/object/go.h"
#include "translator/abi.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/sources.h"

struct go_code {
	struct go_table table;
	bool has_section;
};

void add_go_symbols(struct debuginfo *info, symbol_list *symbols)
{
	struct go_table table = go_table_open(debuginfo_object(info));
	struct go_function function;

	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function))
			vector_push(symbols,
				    (struct symbol){ function.name, function.start,
						     function.end - function.start,
						     .is_function = true, .is_global = true });
}

static bool find_go_function(const struct go_table *table, uint64_t address,
			     struct go_function *function)
{
	for (size_t low = 0, high = table->count; low < high;) {
		size_t middle = low + (high - low) / 2;

		go_function(table, middle, function);
		if (address < function->start)
			high = middle;
		else if (address >= function->end)
			low = middle + 1;
		else
			return true;
	}
	return false;
}

/* Every site asks, and finding the table takes a search of the sections. */
static const struct go_code *go_code_of(struct debuginfo *info)
{
	if (info->go)
		return info->go;

	struct object *object = info->kind == DEBUGINFO_PROGRAM ? debuginfo_object(info) : NULL;

	info->go = arena_new(struct go_code);
	if (object) {
		info->go->table = go_table_open(object);
		info->go->has_section = elf_section_named(object_elf(object), ".gopclntab", NULL);
	}
	return info->go;
}

enum go_convention go_convention_at(struct debuginfo *info, uint64_t address)
{
	const struct go_code *go = go_code_of(info);
	const struct symbol *symbol;
	struct go_function function;

	/* A table that cannot be read is of a Go whose convention is not known either. */
	if (!go->table.count)
		return go->has_section ? GO_STACK_CONVENTION : NOT_GO;
	if (!find_go_function(&go->table, address, &function))
		return NOT_GO;
	symbol = symbol_at(info, address, NULL);
	if (!info->abi->go_register_count || function.is_assembly ||
	    (symbol && strstr(symbol->name, ".abi0")))
		return GO_STACK_CONVENTION;
	return GO_REGISTER_CONVENTION;
}
