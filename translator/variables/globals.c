// SPDX-License-Identifier: GPL-2.0-or-later
/* Global and file-static variables: by DWARF, or else by their symbols. */
#include <string.h>

#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/declarations.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"
#include "translator/variables/location.h"
#include "translator/variables/variables.h"

struct lookup {
	struct value *value;
	struct debuginfo *info;
	const struct code_place *place; /* or NULL */
	struct code_pattern wanted;
	enum ambiguity ambiguity;
};

static const char *unit_path(Dwarf_Die *die)
{
	Dwarf_Die unit = die_source_unit(die);

	return die_source_path(&unit, dwarf_diename(&unit));
}

static bool is_in_own_unit(const struct lookup *lookup, Dwarf_Die *variable)
{
	return lookup->place && lookup->place->die &&
	       die_source_unit(lookup->place->die).addr == die_source_unit(variable).addr;
}

static bool find_in_unit(Dwarf_Die *unit, const char *name, Dwarf_Die *variable)
{
	die_each_child(child, unit) {
		if (dwarf_tag(child) == DW_TAG_variable &&
		    !strcmp(dwarf_diename(child) ?: "", name)) {
			*variable = *child;
			return true;
		}
	}
	return false;
}

/* What the probed source file declares by the name, with or without a location. */
static bool find_own_declaration(const struct lookup *lookup, Dwarf_Die *variable)
{
	Dwarf_Die unit;

	if (lookup->wanted.file || !lookup->place || !lookup->place->die)
		return false;
	unit = die_source_unit(lookup->place->die);
	return find_in_unit(&unit, lookup->wanted.function, variable);
}

/* The length of the variable's namespace or class, if that encloses the probed function; or 0. */
static size_t enclosing_scope(const struct lookup *lookup, const struct index_match *match)
{
	const char *function = lookup->place ? lookup->place->qualified_name : NULL;
	const size_t length = strlen(match->qualified_name) - strlen(lookup->wanted.function);

	return function && length < strlen(function) &&
			       !strncmp(function, match->qualified_name, length)
		       ? length
		       : 0;
}

/* Higher is better, and 0 is no match. Of the files that match, the probed one or the shortest
 * wins. */
static size_t rank(const struct lookup *lookup, struct index_match *match)
{
	const struct code_pattern *wanted = &lookup->wanted;
	const char *path;

	/* "x" means that of the innermost enclosing scope, then the global x, then any other. */
	if (!wanted->file)
		return 6 * enclosing_scope(lookup, match) +
		       (strcmp(match->qualified_name, wanted->function) ? 0 : 3) +
		       (is_in_own_unit(lookup, &match->die)
				? 3
				: 1 + (size_t)die_flag(&match->die, DW_AT_external));
	path = unit_path(&match->die);
	if (pattern_matches_file(wanted, path))
		return SIZE_MAX - (is_in_own_unit(lookup, &match->die) ? 0 : strlen(path));
	return pattern_matches_file(wanted, die_declared_file(&match->die));
}

static void report_ambiguity(const struct lookup *lookup, const char *advice)
{
	struct value *value = lookup->value;
	bool is_refused = lookup->ambiguity == REFUSE_AMBIGUOUS;
	struct diagnostic *problem = diagnostic_new(
		is_refused ? SEMANTIC_ERROR : WARNING, "ambiguous-variable", value->span,
		"%s has several variables called %s%s", lookup->info->name, lookup->wanted.function,
		is_refused ? "" : "; taking the first");

	diagnostic_hint(problem, "%s", advice);
	if (is_refused)
		value->problem = value->problem ?: problem;
	else
		diagnostic_report(problem);
}

static void locate(const struct lookup *lookup, Dwarf_Die *variable)
{
	lookup->value->type = ctype_of_die(lookup->info, variable);
	*lookup->value = locate_by_dwarf(*lookup->value, lookup->info, NULL, variable);
}

/* Each unit that defines a weak, common or inline variable describes the same one. */
static bool are_rivals(struct index_match *left, struct index_match *right)
{
	if (strcmp(left->qualified_name, right->qualified_name) != 0)
		return true;
	if (dwarf_hasattr_integrate(&left->die, DW_AT_const_value))
		return die_number(&left->die, DW_AT_const_value, 0) !=
		       die_number(&right->die, DW_AT_const_value, 0);
	return !die_flag(&left->die, DW_AT_external) &&
	       die_origin(&left->die).addr != die_origin(&right->die).addr;
}

static bool find_in_dwarf(const struct lookup *lookup)
{
	match_list matches = index_search(lookup->info, lookup->wanted.function, INDEX_VARIABLE);
	struct index_match *best = NULL;
	bool has_rival = false;
	size_t best_rank = 0;
	Dwarf_Die own;

	vector_each(match, &matches) {
		size_t match_rank = rank(lookup, match);

		if (match_rank && match_rank == best_rank)
			has_rival |= are_rivals(best, match);
		if (match_rank > best_rank) {
			best = match;
			best_rank = match_rank;
			has_rival = false;
		}
	}
	if (!best)
		return false;
	/* The file's own variable hides those of other files even if it is optimised out. */
	if (!is_in_own_unit(lookup, &best->die) && find_own_declaration(lookup, &own)) {
		if (!die_flag(&own, DW_AT_external)) {
			locate(lookup, &own);
			return true;
		}
		if (!die_flag(&best->die, DW_AT_external))
			return false;
	}
	locate(lookup, &best->die);
	if (has_rival)
		report_ambiguity(lookup,
				 arena_printf("name its scope and file, as in @var(\"%s@%s\")",
					      best->qualified_name,
					      lookup->wanted.file
						      ? "FOLDER/FILE"
						      : basename(unit_path(&best->die) ?: "FILE")));
	return true;
}

/* For AArch64, GCC describes a thread-local variable without a location, so it is not indexed. */
static const struct ctype *type_of_thread_local(struct debuginfo *info, const char *name)
{
	Dwarf *dwarf = debuginfo_dwarf(info);
	Dwarf_Die unit, die;

	for (Dwarf_CU *each = NULL;
	     dwarf && dwarf_get_units(dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
		if (find_in_unit(&unit, name, &die))
			return ctype_of_die(info, &die);
	return &ctype_void;
}

/* BTF has the types of per-CPU variables, and the kernel's headers those of public ones. */
static const struct ctype *type_of_symbol(const struct lookup *lookup, const struct symbol *symbol)
{
	struct debuginfo *info = lookup->info;
	btf_match_list described = btf_search(info, symbol->name, BTF_VARIABLES);
	Dwarf_Die declaration;

	if (described.count)
		return described.items[0].type;
	if (find_own_declaration(lookup, &declaration))
		return ctype_of_die(info, &declaration);
	if (symbol->is_thread_local)
		return type_of_thread_local(info, symbol->name);
	if (info->kind == DEBUGINFO_PROGRAM || !symbol->is_global)
		return &ctype_void;
	return declared_variable_type(info->session, symbol->name);
}

static bool find_in_symbols(const struct lookup *lookup)
{
	struct debuginfo *info = lookup->info;
	struct value *value = lookup->value;
	bool is_certain;
	const struct symbol *symbol =
		symbol_meant_at(info, lookup->wanted.function,
				lookup->place ? lookup->place->address : 0, &is_certain);
	struct node *address;
	bool is_per_cpu;

	if (!symbol || symbol->is_function)
		return false;
	address = symbol->is_thread_local ? thread_local_address(value, info, symbol->address)
					  : relocated_address(value, info, symbol->address);
	is_per_cpu = value->is_per_cpu;
	if (address)
		*value = value_in_memory(*value, type_of_symbol(lookup, symbol), address);
	value->is_per_cpu = is_per_cpu;
	if (!is_certain && !symbol->is_global)
		report_ambiguity(lookup, debuginfo_remedy(info) ?: "compile their files with -g");
	return true;
}

/* A variable that a program's source file declares, and that has neither location nor symbol. */
static bool find_declared(const struct lookup *lookup)
{
	struct value *value = lookup->value;
	Dwarf_Die declaration;
	struct node *address;

	if (lookup->info->kind != DEBUGINFO_PROGRAM || !find_own_declaration(lookup, &declaration))
		return false;
	address = imported_address(value, lookup->info,
				   die_string(&declaration, DW_AT_linkage_name)
					   ?: lookup->wanted.function);
	if (address)
		*value = value_in_memory(*value, ctype_of_die(lookup->info, &declaration), address);
	else if (dwarf_hasattr(&declaration, DW_AT_declaration))
		return false;
	else
		locate(lookup, &declaration);
	return true;
}

bool find_global(struct value *value, struct debuginfo *info, const struct code_place *place,
		 const char *text, enum ambiguity ambiguity)
{
	struct lookup lookup = { value, info, place, .ambiguity = ambiguity };
	struct error *error = code_pattern_parse(text, &lookup.wanted);
	bool is_valid = !error && !has_wildcards(lookup.wanted.function);

	error_free(error);
	if (!is_valid)
		return false;
	value->in_user_space = info->kind == DEBUGINFO_PROGRAM;
	if (find_in_dwarf(&lookup))
		return true;
	return (!lookup.wanted.file || !debuginfo_has_dwarf(info)) &&
	       (find_in_symbols(&lookup) || find_declared(&lookup));
}

string_list global_names(struct debuginfo *info)
{
	string_list names = index_names(info, INDEX_VARIABLE);

	vector_each(symbol, symbols_of(info))
		if (!symbol->is_function && !debuginfo_has_dwarf(info))
			vector_push(&names, symbol->name);
	return names;
}
