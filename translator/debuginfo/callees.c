// SPDX-License-Identifier: GPL-2.0-or-later
/* What lies inside a function: its labels and the calls that it makes. */
#include <string.h>

#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/sources.h"

static bool name_matches(Dwarf_Die *die, const char *pattern)
{
	return dwarf_diename(die) && glob_matches(pattern, dwarf_diename(die));
}

static void add_labels(const struct code_place *function, Dwarf_Die *parent, const char *pattern,
		       code_list *found, int depth)
{
	die_each_child(child, parent) {
		struct code_place *place;
		Dwarf_Addr address;

		if (dwarf_tag(child) == DW_TAG_lexical_block && depth < DIE_DEPTH_LIMIT)
			add_labels(function, child, pattern, found, depth + 1);
		if (dwarf_tag(child) != DW_TAG_label || !name_matches(child, pattern) ||
		    dwarf_lowpc(child, &address))
			continue;
		place = place_within(function, address);
		place->label = dwarf_diename(child);
		place->line = die_declared_line(child);
		vector_push(found, place);
	}
}

struct error *code_find_labels(const struct code_place *function, const char *pattern,
			       code_list *found)
{
	if (function->die)
		add_labels(function, function->die, pattern, found, 0);
	return debuginfo_require_dwarf(function->info, "finding labels");
}

/* A call's entry names the callee's code, or only a declaration if that is in another unit. */
static code_list places_called(struct debuginfo *info, Dwarf_Die *callee)
{
	struct code_pattern pattern = { .function = dwarf_diename(callee) };
	struct code_place *place = place_of_die(info, callee);
	Dwarf_Attribute storage;
	code_list places = { 0 }, candidates;
	const char *linkage_name =
		dwarf_formstring(dwarf_attr_integrate(callee, DW_AT_linkage_name, &storage));

	if (place) {
		vector_push(&places, place);
		return places;
	}
	pattern.function = linkage_name ?: pattern.function;
	candidates = places_of_functions(info, &pattern, CODE_OUT_OF_LINE);
	vector_each(candidate, &candidates) {
		Dwarf_Die *die = (*candidate)->die;

		if (die_flag(callee, DW_AT_external) ? (*candidate)->is_exported
						     : die && die->cu == callee->cu)
			vector_push(&places, *candidate);
	}
	return places;
}

static void add_call(const struct code_place *function, Dwarf_Die *site, const char *pattern,
		     call_list *found)
{
	struct code_place *return_place = NULL;
	Dwarf_Attribute storage;
	Dwarf_Addr address;
	Dwarf_Die callee;
	code_list places;

	if ((!die_reference(site, DW_AT_call_origin, &callee) &&
	     !die_reference(site, DW_AT_abstract_origin, &callee)) ||
	    !name_matches(&callee, pattern))
		return;
	if (!dwarf_hasattr(site, DW_AT_call_tail_call) &&
	    !dwarf_hasattr(site, DW_AT_GNU_tail_call) &&
	    (!dwarf_formaddr(dwarf_attr(site, DW_AT_call_return_pc, &storage), &address) ||
	     !dwarf_lowpc(site, &address)))
		return_place = place_within(function, address);
	places = places_called(function->info, &callee);
	vector_each(place, &places)
		vector_push(found, (struct code_call){ *place, return_place });
}

static void add_calls(const struct code_place *function, Dwarf_Die *parent, const char *pattern,
		      call_list *found, int depth)
{
	die_each_child(child, parent) {
		int tag = dwarf_tag(child);

		if (tag == DW_TAG_lexical_block && depth < DIE_DEPTH_LIMIT) {
			add_calls(function, child, pattern, found, depth + 1);
		} else if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
			add_call(function, child, pattern, found);
		} else if (tag == DW_TAG_inlined_subroutine && name_matches(child, pattern)) {
			struct code_place *callee = place_of_die(function->info, child);

			if (callee)
				vector_push(found, (struct code_call){ callee, NULL });
		}
	}
}

struct error *code_find_callees(const struct code_place *function, const char *pattern,
				call_list *found)
{
	if (function->die)
		add_calls(function, function->die, pattern, found, 0);
	return debuginfo_require_dwarf(function->info, "finding callees");
}
