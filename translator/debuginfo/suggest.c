// SPDX-License-Identifier: GPL-2.0-or-later
/* Explains a search for code that found nothing. */
#include <stdlib.h>
#include <string.h>

#include "lib/object/demangle.h"
#include "lib/object/libraries.h"
#include "lib/util/cleanup.h"
#include "lib/util/wildcard.h"
#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/program_path.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"
#include "translator/diagnostic.h"

static const char *near_function(struct debuginfo *info, const char *name)
{
	string_list names;

	names = symbols_of(info)->count ? index_names(info, INDEX_FUNCTION | INDEX_INLINED)
					: btf_names(info, BTF_FUNCTIONS);
	vector_each(symbol, symbols_of(info))
		if (symbol->is_function)
			vector_push(&names, symbol->name);
	return nearest_name(unqualified_name(name), &names);
}

static bool exports(const char *path, const char *pattern)
{
	AUTO_OBJECT struct object *object = NULL;
	GElf_Shdr header;
	GElf_Sym symbol;

	error_free(object_open(path, &object));

	Elf_Scn *section =
		object ? elf_section_named(object_elf(object), ".dynsym", &header) : NULL;
	Elf_Data *symbols = section ? elf_getdata(section, NULL) : NULL;

	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(object_elf(object), header.sh_link, symbol.st_name);
		const int type = GELF_ST_TYPE(symbol.st_info);

		if (symbol.st_shndx == SHN_UNDEF || !name ||
		    (type != STT_FUNC && type != STT_GNU_IFUNC))
			continue;

		AUTO_FREE char *readable = demangle(name);

		if (readable)
			*strchrnul(readable, '(') = '\0';
		if (wildcard_matches(pattern, name) ||
		    (readable && wildcard_matches(pattern, readable)))
			return true;
	}
	return false;
}

/* The first in ld.so's order, which is the one that calls go to. */
static const char *library_with(const struct debuginfo *info, const char *name)
{
	AUTO_OBJECT struct object *object = NULL;
	const char *found = NULL;

	if (info->kind == DEBUGINFO_PROGRAM)
		error_free(object_open(info->name, &object));

	struct library *libraries = object ? object_libraries(object) : NULL;

	for (const struct library *each = libraries; each && !found; each = each->next) {
		const char *path =
			each->path ? path_as_seen_by(path_root_owner(info->name), each->path)
				   : NULL;

		if (path && exports(path, name))
			found = arena_strdup(path);
	}
	libraries_free(libraries);
	return found;
}

static const char *suggest_name(struct debuginfo *info, const char *name)
{
	const char *library = strcmp(name, "*") != 0 ? library_with(info, name) : NULL;

	if (library)
		return arena_printf("it is in a library: write process(\"%s\").function(\"%s\")",
				    library, name);

	const char *near = has_wildcards(name) ? NULL : near_function(info, name);
	const char *remedy = debuginfo_remedy(info);
	const char *unseen = info->kind == DEBUGINFO_PROGRAM ? "static and inlined" : "inlined";

	if (remedy && !info->sources->has_unreadable_dwarf)
		remedy = arena_printf("to find %s functions too, %s", unseen, remedy);
	if (!near)
		return remedy;
	return arena_printf("did you mean \"%s\"?%s%s", near, remedy ? " Or, " : "", remedy ?: "");
}

static const char *suggest_lines(const struct code_pattern *pattern, const code_list *functions)
{
	int below = 0, above = 0;

	vector_each(function, functions) {
		int wanted = pattern_lines_in(pattern, pattern->lines.items[0], *function).first;
		statement_list statements = statements_of(*function);

		vector_each(statement, &statements) {
			if (statement->line < wanted && statement->line > below)
				below = statement->line;
			if (statement->line > wanted && (!above || statement->line < above))
				above = statement->line;
		}
	}
	if (below && above)
		return arena_printf("the nearest lines with code are %d and %d; or add .nearest",
				    below, above);
	return below || above ? arena_printf("the nearest line with code is %d", below ?: above)
			      : NULL;
}

const char *code_suggest(struct debuginfo *info, const struct code_pattern *pattern)
{
	struct code_pattern anywhere = { .function = pattern->function };
	code_list functions = places_of_functions(info, pattern, CODE_ANY);
	const struct code_place *first;

	if (functions.count && pattern->lines.count)
		return suggest_lines(pattern, &functions);
	if (functions.count) {
		first = functions.items[0];
		return first->is_inlined ? arena_printf("%s is always inlined, so it has neither "
							"calls nor returns",
							first->function)
					 : NULL;
	}
	if (!pattern->file)
		return suggest_name(info, pattern->function);
	if (debuginfo_remedy(info))
		return debuginfo_remedy(info);
	if (has_wildcards(pattern->function))
		return arena_printf(
			"no such function is defined in a file that matches \"%s\" and was compiled with -g",
			pattern->file);
	functions = places_of_functions(info, &anywhere, CODE_ANY);
	if (functions.count && functions.items[0]->file)
		return arena_printf("there is %s", code_place_text(functions.items[0]));
	if (functions.count)
		return arena_printf(
			"the debug information gives no file for %s; leave out \"@%s\", or compile it with -g",
			pattern->function, pattern->file);
	return suggest_name(info, pattern->function);
}
