// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a function's calls in the machine code, and then their DWARF. */
#include "translator/debuginfo/callers.h"

#include <inttypes.h>

#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/instructions.h"
#include "translator/debuginfo/relocations.h"
#include "translator/debuginfo/sources.h"

#define MOST_CALLERS 32

typedef VECTOR(Dwarf_Die) die_list;

static void list_call_sites(Dwarf_Die *parent, die_list *sites, int depth)
{
	die_each_child(child, parent) {
		int tag = dwarf_tag(child);

		if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
			vector_push(sites, *child);
		else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
			 depth < DIE_DEPTH_LIMIT)
			list_call_sites(child, sites, depth + 1);
	}
}

static bool describe_call(struct debuginfo *info, const struct instruction *call,
			  struct caller *caller)
{
	die_list sites = { 0 };
	Dwarf_Attribute storage;
	Dwarf_Addr address;
	Dwarf_Die function;

	caller->return_address = call->address + call->length;
	if (die_function_at(info, call->address, &function))
		list_call_sites(&function, &sites, 0);
	vector_each(site, &sites) {
		if ((!dwarf_formaddr(dwarf_attr(site, DW_AT_call_return_pc, &storage), &address) ||
		     !dwarf_lowpc(site, &address)) &&
		    address == caller->return_address) {
			caller->call_site = *site;
			caller->place = code_place_at(info, address - 1);
			return caller->place;
		}
	}
	return false;
}

/* Tail calls that lead back to the function keep the first call's return address. */
static bool may_reenter(Dwarf_Die *function, bool is_jumped_to)
{
	die_list sites = { 0 };

	list_call_sites(function, &sites, 0);
	vector_each(site, &sites) {
		bool is_direct = dwarf_hasattr(site, DW_AT_call_origin) ||
				 dwarf_hasattr(site, DW_AT_abstract_origin);

		if ((dwarf_hasattr(site, DW_AT_call_tail_call) ||
		     dwarf_hasattr(site, DW_AT_GNU_tail_call)) &&
		    (is_jumped_to || !is_direct))
			return true;
	}
	return false;
}

static void find_callers(const struct code_place *function, struct callers *callers)
{
	struct debuginfo *info = function->info;
	instruction_list branches = branches_to(info, function->address);
	bool is_jumped_to = false;
	struct caller caller;

	callers->has_others = function->is_exported && !is_main_program(info);
	vector_each(branch, &branches) {
		if (branch->flow == FLOW_JUMP)
			is_jumped_to |= dwarf_haspc(function->die, branch->address) <= 0;
		else if (callers->described.count < MOST_CALLERS &&
			 describe_call(info, branch, &caller))
			vector_push(&callers->described, caller);
		else
			callers->has_others = true;
	}
	callers->has_others |= is_jumped_to;
	if (may_reenter(function->die, is_jumped_to))
		callers->described.count = 0;
}

const struct callers *callers_of(const struct code_place *place)
{
	static const struct callers none = { .has_others = true };
	struct debuginfo *info = place->info;
	struct code_place *function = NULL;
	struct callers *callers;
	Dwarf_Die die = *place->die, unit;
	const char *key;

	/* The kernel's own tracers replace return addresses and rewrite calls. */
	if (info->kind == DEBUGINFO_PROGRAM &&
	    (!place->is_inlined || (dwarf_diecu(place->die, &unit, NULL, NULL) &&
				    die_function_in_unit(&unit, place->address, &die))))
		function = place_of_die(info, &die);
	if (!function)
		return &none;
	key = arena_printf("%" PRIx64, function->address);
	callers = name_table_get(&info->sources->callers, key);
	if (!callers) {
		callers = arena_new(struct callers);
		find_callers(function, callers);
		name_table_put(&info->sources->callers, key, callers);
	}
	return callers;
}
