// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The symbol of an indirect function, such as strlen, names a resolver that the dynamic linker
 * calls once. The versions that it chooses among are the functions whose addresses it takes.
 */
#include "lib/util/cleanup.h"
#include "translator/abi.h"
#include "translator/debuginfo/places.h"
#include "translator/debuginfo/sources.h"

/* A stripped file has no symbols for them, but still has their unwind data. */
static bool starts_function(struct debuginfo *info, uint64_t address)
{
	const struct symbol *symbol = symbol_at(info, address, NULL);
	AUTO_FREE Dwarf_Frame *frame = NULL;
	Dwarf_Addr bias, start;

	if (symbol)
		return symbol->is_function && symbol->address == address;

	Dwarf_CFI *table = dwfl_module_eh_cfi(object_module(debuginfo_object(info)), &bias);

	return table && !dwarf_cfi_addrframe(table, address, &frame) &&
	       dwarf_frame_info(frame, &start, NULL, NULL) >= 0 && start == address;
}

symbol_list versions_of_indirect(struct debuginfo *info, const struct symbol *resolver)
{
	symbol_list versions = { 0 };
	size_t size;
	const uint8_t *code = object_bytes_at(debuginfo_object(info), resolver->address, &size);

	if (!code || size < resolver->size || !info->abi->address_taken)
		return versions;
	for (size_t at = 0; at < resolver->size; at++) {
		struct symbol version = *resolver;

		version.address =
			info->abi->address_taken(code, resolver->size, at, resolver->address);
		if (version.address && starts_function(info, version.address))
			vector_push(&versions, version);
	}
	return versions;
}
