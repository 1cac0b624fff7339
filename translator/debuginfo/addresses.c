// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the place at an address, and checks that a probe there would not split an instruction. */
#include <inttypes.h>

#include "lib/util/cleanup.h"
#include "translator/abi.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/instructions.h"
#include "translator/debuginfo/sources.h"

/* The cold part of a function has an FDE too, but it starts with the frame already built. */
static bool has_no_frame_yet(struct debuginfo *info, uint64_t address)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	Dwarf_Addr bias;
	Dwarf_CFI *table = dwfl_module_eh_cfi(object_module(debuginfo_object(info)), &bias);
	Dwarf_Op *cfa;
	size_t count;

	return table && !dwarf_cfi_addrframe(table, address, &frame) &&
	       !dwarf_frame_cfa(frame, &cfa, &count) && count == 1 && cfa->atom == DW_OP_bregx &&
	       info->abi->dwarf_register(cfa->number) == info->abi->stack_pointer &&
	       cfa->number2 <= info->abi->word_size;
}

static struct code_place *place_without_lines(struct debuginfo *info, uint64_t address)
{
	const struct symbol *symbol = symbol_at(info, address, NULL);
	struct code_place *place = code_place_at(info, address);
	struct address_range function;

	if (place)
		return place;
	if (symbol && symbol->is_function)
		return place_within(place_of_symbol(info, symbol), address);
	place = arena_new(struct code_place);
	place->info = info;
	place->address = address;
	place->function = place->qualified_name = arena_printf("%#" PRIx64, address);
	place->is_entry = function_range_at(info, address, &function) &&
			  function.start == address && has_no_frame_yet(info, address);
	return place;
}

static struct error *check_instruction(struct debuginfo *info, uint64_t address)
{
	bool is_guru = info->session->options.guru;
	struct address_range function;

	if (!is_guru && has_lines_at(info, address))
		return error_advise(
			error_new("no statement of %s starts at %#" PRIx64, info->name, address),
			"with -g, any instruction can be probed");
	if (!function_range_at(info, address, &function))
		return is_guru ? NULL
			       : error_advise(
					 error_new(
						 "no symbol or unwind data of %s covers %#" PRIx64,
						 info->name, address),
					 "if an instruction starts there, -g probes it unchecked");
	if (!starts_instruction(info, address))
		return error_advise(
			error_new("no instruction of %s starts at %#" PRIx64, info->name, address),
			"objdump -d lists the addresses");
	return NULL;
}

struct error *code_find_address(struct debuginfo *info, uint64_t address, code_list *found)
{
	const struct symbol *symbol = symbol_at(info, address, NULL);
	struct code_place *place;
	struct error *error = NULL;

	if (symbol && symbol->is_function && symbol->address == address)
		place = place_of_symbol(info, symbol);
	else
		place = statement_at(info, address);
	if (!place && info->kind != DEBUGINFO_PROGRAM)
		error = debuginfo_require_dwarf(info, "probing an address inside a function")
				?: error_new("no statement of %s starts at %#" PRIx64, info->name,
					     address);
	else if (!place)
		error = check_instruction(info, address);
	if (!error)
		vector_push(found, place ?: place_without_lines(info, address));
	return error;
}
