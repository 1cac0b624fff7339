// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The symbol of an indirect function, such as strlen, names a resolver that the dynamic linker
 * calls once. The versions that it chooses among are the functions whose addresses it takes.
 */
#include "translator/abi.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/instructions.h"
#include "translator/debuginfo/sources.h"

static bool starts_function(struct debuginfo *info, uint64_t address)
{
	struct address_range function;

	return function_range_at(info, address, &function) && function.start == address;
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
