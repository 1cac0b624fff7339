// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells apart the static variables of one name that different source files define. */
#include "translator/debuginfo/die.h"
#include "translator/debuginfo/symbols.h"

static bool is_located_at(Dwarf_Die *variable, const struct symbol *symbol)
{
	Dwarf_Attribute location, entry;
	Dwarf_Op *operations;
	Dwarf_Addr address;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &location) ||
	    dwarf_getlocation(&location, &operations, &count) ||
	    count != 1U + symbol->is_thread_local)
		return false;
	if (operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index)
		return !dwarf_getlocation_attr(&location, operations, &entry) &&
		       !dwarf_formaddr(&entry, &address) && address == symbol->address;
	return (operations->atom == DW_OP_addr || symbol->is_thread_local) &&
	       operations->number == symbol->address;
}

static bool defines(Dwarf_Die *scope, const struct symbol *symbol, int depth)
{
	die_each_child(child, scope)
		if (dwarf_tag(child) == DW_TAG_variable
			    ? is_located_at(child, symbol)
			    : depth < DIE_DEPTH_LIMIT && defines(child, symbol, depth + 1))
			return true;
	return false;
}

const struct symbol *symbol_meant_at(struct debuginfo *info, const char *name, uint64_t address,
				     bool *is_certain)
{
	symbol_list candidates = symbols_named(info, name);
	const struct symbol *function, *fallback = candidates.items;
	Dwarf_Die die, unit;
	bool has_unit;

	*is_certain = true;
	if (candidates.count < 2)
		return candidates.count ? fallback : NULL;
	function = address ? symbol_at(info, address, NULL) : NULL;
	has_unit = address && die_function_at(info, address, &die) &&
		   dwarf_diecu(&die, &unit, NULL, NULL);
	vector_each(candidate, &candidates) {
		if (candidate->is_global)
			fallback = candidate;
		else if (has_unit ? defines(&unit, candidate, 0)
				  : function && function->file && function->file == candidate->file)
			return candidate;
	}
	/* The source file has none of its own. */
	*is_certain = fallback->is_global && (has_unit || (function && function->file));
	return fallback;
}
