// SPDX-License-Identifier: GPL-2.0-or-later
/* Explains a search for code that found nothing. */
#include <stdlib.h>
#include <string.h>

#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/code_search.h"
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

static const char *suggest_name(struct debuginfo *info, const char *name)
{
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
