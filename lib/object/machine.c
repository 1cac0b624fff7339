// SPDX-License-Identifier: GPL-2.0-or-later
/* The list of instruction sets. */
#include "lib/object/machine.h"

const struct machine *machine_of(const struct object *object)
{
	static const struct machine *const machines[] = { &x86_64_machine, &i386_machine,
							  &aarch64_machine, &arm_machine };
	const GElf_Ehdr *header = &object->header;

	for (size_t i = 0; i < COUNT_OF(machines); i++)
		if (header->e_machine == machines[i]->elf_machine &&
		    header->e_ident[EI_CLASS] == machines[i]->elf_class &&
		    header->e_ident[EI_DATA] == ELFDATA2LSB)
			return machines[i];
	return NULL;
}

bool is_mapping_symbol(const struct object *object, const char *name)
{
	const struct machine *machine = name[0] == '$' ? machine_of(object) : NULL;

	return machine && machine->has_mapping_symbols && name[1] && (!name[2] || name[2] == '.');
}

uint64_t symbol_address(const struct object *object, const GElf_Sym *symbol, uint64_t value)
{
	const struct machine *machine = machine_of(object);
	int type = GELF_ST_TYPE(symbol->st_info);

	return machine && (type == STT_FUNC || type == STT_GNU_IFUNC) ? value & ~machine->mode_bits
								      : value;
}
