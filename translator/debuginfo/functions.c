// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds functions by pattern: in DWARF, then among the symbols, and in BTF if it must. */
#include <inttypes.h>
#include <string.h>

#include "lib/object/demangle.h"
#include "lib/util/cleanup.h"
#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/rust_names.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"

static void set_address(struct code_place *place, uint64_t address, const struct symbol *symbol)
{
	place->address = address;
	place->symbol = symbol ? symbol->name : NULL;
	place->offset = symbol ? address - symbol->address : 0;
	place->is_init = symbol && symbol->is_init;
}

/* The linker leaves the DWARF of functions that it discards, at or near address 0. */
static bool was_discarded(struct debuginfo *info, uint64_t address)
{
	GElf_Phdr segment;

	if (info->kind != DEBUGINFO_PROGRAM)
		return !symbol_at(info, address, NULL);
	for (int i = 0; gelf_getphdr(object_elf(info->sources->object), i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && address &&
		    address - segment.p_vaddr < segment.p_memsz)
			return false;
	return true;
}

/* DWARF does not say which of a function's ranges is called. The symbols of the others are parts.
 */
static bool find_entry(struct debuginfo *info, Dwarf_Die *die, uint64_t *address)
{
	bool is_split = dwarf_tag(die) == DW_TAG_subprogram && dwarf_hasattr(die, DW_AT_ranges);
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0;
	     is_split && (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		const struct symbol *symbol = symbol_at(info, start, NULL);

		*address = start;
		if (symbol && symbol->is_function && symbol->address == start &&
		    !symbol_is_never_called(symbol->name))
			return true;
	}
	return die_entry_address(die, address);
}

struct code_place *place_of_die(struct debuginfo *info, Dwarf_Die *die)
{
	struct code_place place = { .info = info, .function = dwarf_diename(die) };
	uint64_t address;

	if (!place.function || !find_entry(info, die, &address) || was_discarded(info, address))
		return NULL;
	set_address(&place, address, symbol_at(info, address, place.function));
	place.qualified_name = place.function;
	place.line = die_declared_line(die);
	place.is_inlined = dwarf_tag(die) == DW_TAG_inlined_subroutine;
	place.is_entry =
		!place.is_inlined && !(place.symbol && symbol_is_never_called(place.symbol));
	place.is_exported = die_flag(die, DW_AT_external);
	/* clang keeps the name of a function whose arguments it changes, and may say "nocall". */
	place.is_clone = (place.symbol && symbol_is_clone(place.symbol)) ||
			 die_number(die, DW_AT_calling_convention, DW_CC_normal) > DW_CC_program;
	place.die = die_keep(die);
	place.file = die_declared_file(die);
	/* gcc gives no source for a lambda or an OpenMP body, and older Go gives no line. */
	if (!place.file || (!place.line && !place.is_inlined))
		place_set_source_from_lines(&place);
	return arena_copy(&place, sizeof(place));
}

struct code_place *place_within(const struct code_place *function, uint64_t address)
{
	struct code_place *place = arena_copy(function, sizeof(*function));

	set_address(place, address, symbol_at(place->info, address, function->symbol));
	place->is_entry = function->is_entry && address == function->address;
	return place;
}

void places_append_distinct(code_list *found, const code_list *places)
{
	struct name_table seen = { 0 };

	vector_each(place, places) {
		/* Inlined instances of different functions may start at one instruction. */
		const char *key = arena_printf("%" PRIx64 " %s", (*place)->address,
					       (*place)->is_inlined ? (*place)->function : "");

		if (!name_table_get(&seen, key))
			vector_push(found, *place);
		name_table_put(&seen, key, *place);
	}
}

/*
 * gcc may split a function into a head and a ".part", and then inline the part again, as if it
 * were called where the function is declared. A call passes the head first, so parts do not count.
 */
static bool is_split_off(const struct code_place *place)
{
	Dwarf_Die *die = place->die;

	if (!place->is_inlined)
		return place->symbol && symbol_is_fragment(place->symbol);
	return die_number(die, DW_AT_call_line, 0) == (uint64_t)place->line &&
	       die_number(die, DW_AT_call_column, 0) == die_number(die, DW_AT_decl_column, 1) &&
	       die_number(die, DW_AT_call_file, 0) == die_number(die, DW_AT_decl_file, 0);
}

struct search {
	struct debuginfo *info;
	const struct code_pattern *pattern;
	const char *required_text;
	code_list whole, parts;
};

static void search_dwarf(struct search *search, enum index_kind kind)
{
	match_list matches = index_search(search->info, search->pattern->function, kind);

	vector_each(match, &matches) {
		const char *file = die_declared_file(&match->die);
		struct code_place *place = !file || pattern_matches_file(search->pattern, file)
						   ? place_of_die(search->info, &match->die)
						   : NULL;

		if (!place || !pattern_matches_file(search->pattern, place->file))
			continue;
		place->qualified_name = match->qualified_name;
		vector_push(is_split_off(place) ? &search->parts : &search->whole, place);
	}
}

static const char *demangled_name(const char *symbol)
{
	size_t length = symbol_stem_length(symbol);
	const char *stem = symbol[length] ? arena_strndup(symbol, length) : symbol;
	AUTO_FREE char *readable = *stem == '_' ? demangle_name_only(stem) : NULL;

	return readable ? arena_strdup(readable) : stem;
}

static const char *source_name(const char *symbol)
{
	return is_rust_symbol(symbol) ? rust_plain_path(demangled_name(symbol))
				      : demangled_name(symbol);
}

/* What every symbol that matches must contain, which rules most out without demangling them. */
static const char *required_text(const char *pattern)
{
	if (has_wildcards(pattern) || strstr(pattern, "operator") || strpbrk(pattern, "~<{"))
		return "";
	return unqualified_name(pattern);
}

static bool symbol_matches(const struct search *search, const struct symbol *symbol)
{
	const char *pattern = search->pattern->function;

	if (!strstr(symbol->name, search->required_text))
		return false;
	if (!strcmp(pattern, symbol->name))
		return true;
	if (symbol_is_fragment(symbol->name))
		return false;
	if ((!strncmp(pattern, "_Z", 2) || !strncmp(pattern, "_R", 2)) &&
	    glob_matches(pattern, symbol->name))
		return true;
	return is_rust_symbol(symbol->name)
		       ? rust_name_matches(pattern, demangled_name(symbol->name))
		       : qualified_name_matches(pattern, demangled_name(symbol->name));
}

/* An alias, or a mangled name, still leads to the function's DWARF. */
struct code_place *place_of_symbol(struct debuginfo *info, const struct symbol *symbol)
{
	struct code_place *place = NULL;
	Dwarf_Die die;

	if (die_function_at(info, symbol->address, &die))
		place = place_of_die(info, &die);
	if (!place || place->address != symbol->address) {
		place = arena_new(struct code_place);
		place->info = info;
		place->is_entry = !symbol_is_never_called(symbol->name);
		place->is_clone = symbol_is_clone(symbol->name);
	}
	set_address(place, symbol->address, symbol);
	place->qualified_name = source_name(symbol->name);
	place->function = unqualified_name(place->qualified_name);
	place->is_exported = symbol->is_global;
	return place;
}

/* Static functions may share a name. BTF cannot tell which is which, so none gets a prototype. */
static struct name_table prototypes_matching(struct debuginfo *info, const char *pattern)
{
	btf_match_list matches = btf_search(info, pattern, BTF_FUNCTIONS);
	struct name_table prototypes = { 0 };

	vector_each(match, &matches)
		name_table_put(&prototypes, match->name,
			       name_table_get(&prototypes, match->name) ? &ctype_void
									: match->type);
	return prototypes;
}

static void give_prototypes(const code_list *places, const struct name_table *prototypes)
{
	struct name_table namesakes = { 0 };

	vector_each(place, places) {
		const struct ctype *prototype = name_table_get(prototypes, (*place)->symbol);
		struct code_place *namesake = name_table_get(&namesakes, (*place)->symbol);

		if (namesake)
			namesake->prototype = NULL;
		else if (prototype != &ctype_void)
			(*place)->prototype = prototype;
		name_table_put(&namesakes, (*place)->symbol, *place);
	}
}

static void search_symbols(struct search *search)
{
	struct debuginfo *info = search->info;
	const char *pattern = search->pattern->function;
	bool uses_btf = !debuginfo_has_dwarf(info) && !btf_absence(info);
	struct name_table described = { 0 }, prototypes = { 0 };

	vector_each(place, &search->whole)
		name_table_put(&described, arena_printf("%" PRIx64, (*place)->address), *place);
	if (uses_btf)
		prototypes = prototypes_matching(info, pattern);
	vector_each(symbol, symbols_of(info)) {
		if (!symbol->is_function || !symbol_matches(search, symbol) ||
		    name_table_get(&described, arena_printf("%" PRIx64, symbol->address)))
			continue;
		/* The kernel's own table does not tell functions from labels and trampolines. */
		if (uses_btf && has_wildcards(pattern) && !debuginfo_object(info) &&
		    !name_table_get(&prototypes, symbol->name) && !symbol_is_clone(symbol->name))
			continue;
		vector_push(&search->whole, place_of_symbol(info, symbol));
	}
	if (uses_btf)
		give_prototypes(&search->whole, &prototypes);
}

/* Whoever names strlen means the code that its callers reach. */
static void follow_indirect(struct search *search)
{
	struct debuginfo *info = search->info;

	vector_each(symbol, symbols_of(info)) {
		if (!symbol->is_indirect || !symbol_matches(search, symbol))
			continue;

		symbol_list versions = versions_of_indirect(info, symbol);
		code_list places = { 0 };

		vector_each(place, &search->whole)
			if (!versions.count || (*place)->address != symbol->address)
				vector_push(&places, *place);
		vector_each(version, &versions)
			vector_push(&places, place_of_symbol(info, version));
		search->whole = places;
	}
}

/* For a kernel whose symbols cannot be read. Its functions are then probed by name. */
static void search_btf(struct debuginfo *info, const char *pattern, code_list *found)
{
	btf_match_list matches = btf_search(info, pattern, BTF_FUNCTIONS);
	struct name_table prototypes = prototypes_matching(info, pattern);

	vector_each(match, &matches) {
		struct code_place place = { .info = info,
					    .function = match->name,
					    .qualified_name = match->name,
					    .symbol = match->name,
					    .is_entry = true,
					    .is_exported = true };

		if (name_table_get(&prototypes, match->name) != &ctype_void)
			place.prototype = match->type;
		vector_push(found, arena_copy(&place, sizeof(place)));
	}
}

code_list places_of_functions(struct debuginfo *info, const struct code_pattern *pattern,
			      enum code_instances instances)
{
	struct search search = { info, pattern, .required_text = required_text(pattern->function) };

	if (instances & CODE_OUT_OF_LINE)
		search_dwarf(&search, INDEX_FUNCTION);
	if (instances & CODE_OUT_OF_LINE && !pattern->file) {
		search_symbols(&search);
		if (info->kind == DEBUGINFO_PROGRAM && !has_wildcards(pattern->function))
			follow_indirect(&search);
	}
	if (instances & CODE_INLINED)
		search_dwarf(&search, INDEX_INLINED);
	/* Statements lie in parts too, and a part may be all that is out of line. */
	if (pattern->lines.count || !search.whole.count)
		vector_each(part, &search.parts)
			vector_push(&search.whole, *part);
	return search.whole;
}

struct error *code_find_functions(struct debuginfo *info, const struct code_pattern *pattern,
				  enum code_instances instances, code_list *found)
{
	code_list candidates, places = { 0 };

	if (pattern->file || instances == CODE_INLINED) {
		struct error *error = debuginfo_require_dwarf(
			info, pattern->file ? "finding code by its source file"
					    : "finding inlined functions");

		if (error)
			return error;
	}
	if (info->kind == DEBUGINFO_KERNEL && !symbols_of(info)->count) {
		if (btf_absence(info))
			return error_advise(error_new("the kernel's functions are unknown: %s",
						      btf_absence(info)),
					    "%s, or use kprobe.function", debuginfo_remedy(info));
		search_btf(info, pattern->function, found);
		return NULL;
	}
	candidates = places_of_functions(info, pattern, instances);
	vector_each(place, &candidates)
		if (!pattern->lines.count ||
		    (!is_split_off(*place) && pattern_touches(pattern, *place)))
			vector_push(&places, *place);
	places_append_distinct(found, &places);
	return NULL;
}

const char *code_place_text(const struct code_place *place)
{
	if (!place->file)
		return place->qualified_name;
	return arena_printf("%s@%s:%d", place->function, place->file, place->line);
}
