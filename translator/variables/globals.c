// SPDX-License-Identifier: GPL-2.0-or-later
/* Global and file-static variables: by DWARF, or else by their symbols. */
#include <string.h>

#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/declarations.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/places.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"
#include "translator/variables/location.h"
#include "translator/variables/variables.h"

static const char *unit_path(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dwarf_diecu(die, &unit, NULL, NULL) ? die_source_path(die, dwarf_diename(&unit))
						   : NULL;
}

/* Higher is better, and 0 is no match. Among files that match, the shortest path wins. */
static size_t rank(Dwarf_Die *variable, const struct code_place *place,
		   const struct code_pattern *wanted)
{
	const char *path;

	if (!wanted->file)
		return place && place->die && place->die->cu == variable->cu
			       ? 3
			       : 1 + (size_t)die_flag(variable, DW_AT_external);
	path = unit_path(variable);
	if (pattern_matches_file(wanted, path))
		return SIZE_MAX - strlen(path);
	return pattern_matches_file(wanted, die_declared_file(variable));
}

static bool find_in_dwarf(struct value *value, struct debuginfo *info,
			  const struct code_place *place, const struct code_pattern *wanted)
{
	match_list matches = index_search(info, wanted->function, INDEX_VARIABLE);
	Dwarf_Die *best = NULL, *rival = NULL;
	size_t best_rank = 0;

	vector_each(match, &matches) {
		size_t match_rank = rank(&match->die, place, wanted);

		/* "x" means the global x before any "scope::x". */
		if (!wanted->file && strcmp(match->qualified_name, wanted->function) == 0)
			match_rank += 3;
		if (match_rank && match_rank == best_rank)
			rival = &match->die;
		if (match_rank > best_rank) {
			best = &match->die;
			best_rank = match_rank;
			rival = NULL;
		}
	}
	if (!best)
		return false;
	value->type = ctype_of_die(info, best);
	*value = locate_by_dwarf(*value, info, NULL, best);
	if (rival && !wanted->file && !die_flag(best, DW_AT_external) &&
	    !dwarf_hasattr(best, DW_AT_const_value)) {
		*value = value_fail(*value, "ambiguous-variable",
				    "%s has several variables called %s", info->name,
				    wanted->function);
		diagnostic_hint(value->problem, "name the file, as in @var(\"%s@%s\")",
				wanted->function, basename(unit_path(best) ?: "FILE"));
	}
	return true;
}

/* For AArch64, GCC describes a thread-local variable without a location, so it is not indexed. */
static const struct ctype *type_of_thread_local(struct debuginfo *info, const char *name)
{
	Dwarf *dwarf = debuginfo_dwarf(info);
	Dwarf_Die unit, die;

	for (Dwarf_CU *each = NULL;
	     dwarf && dwarf_get_units(dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
		for (int end = dwarf_child(&unit, &die); !end; end = dwarf_siblingof(&die, &die))
			if (dwarf_tag(&die) == DW_TAG_variable &&
			    strcmp(dwarf_diename(&die) ?: "", name) == 0)
				return ctype_of_die(info, &die);
	return &ctype_void;
}

/* BTF has the types of per-CPU variables, and the kernel's headers those of public ones. */
static const struct ctype *type_of_symbol(struct debuginfo *info, const struct symbol *symbol)
{
	btf_match_list described = btf_search(info, symbol->name, BTF_VARIABLES);

	if (described.count)
		return described.items[0].type;
	if (symbol->is_thread_local)
		return type_of_thread_local(info, symbol->name);
	if (info->kind == DEBUGINFO_PROGRAM || !symbol->is_global)
		return &ctype_void;
	return declared_variable_type(info, symbol->name) ?: &ctype_void;
}
static bool find_in_symbols(struct value *value, struct debuginfo *info, const char *name)
{
	const struct symbol *symbol = symbol_named(info, name);
	struct node *address;
	bool is_per_cpu;

	if (!symbol || symbol->is_function)
		return false;
	address = symbol->is_thread_local ? thread_local_address(value, info, symbol->address)
					  : relocated_address(value, info, symbol->address);
	is_per_cpu = value->is_per_cpu;
	if (address)
		*value = value_in_memory(*value, type_of_symbol(info, symbol), address);
	value->is_per_cpu = is_per_cpu;
	return true;
}

bool find_global(struct value *value, struct debuginfo *info, const struct code_place *place,
		 const char *text)
{
	struct code_pattern wanted;
	struct error *error = code_pattern_parse(text, &wanted);
	bool is_valid = !error && !has_wildcards(wanted.function);

	error_free(error);
	if (!is_valid)
		return false;
	value->in_user_space = info->kind == DEBUGINFO_PROGRAM;
	if (find_in_dwarf(value, info, place, &wanted))
		return true;
	return (!wanted.file || !debuginfo_has_dwarf(info)) &&
	       find_in_symbols(value, info, wanted.function);
}

string_list global_names(struct debuginfo *info)
{
	string_list names = index_names(info, INDEX_VARIABLE);

	vector_each(symbol, symbols_of(info))
		if (!symbol->is_function && !debuginfo_has_dwarf(info))
			vector_push(&names, symbol->name);
	return names;
}
