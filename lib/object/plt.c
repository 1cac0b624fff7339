// SPDX-License-Identifier: GPL-2.0-or-later
/* Hands each section of the PLT to its machine's decoder. */
#include "lib/object/plt.h"

#include "lib/object/machine.h"

plt_pieces decode_plt(const struct object *object)
{
	static const char *const names[] = { ".plt", ".plt.got", ".plt.sec", ".iplt" };
	const struct machine *machine = machine_of(object);
	plt_pieces pieces = { 0 };

	for (size_t i = 0; machine && i < COUNT_OF(names); i++) {
		GElf_Shdr header;
		size_t available;

		if (!elf_section_named(object->elf, names[i], &header))
			continue;

		const uint8_t *code = object_bytes_at(object, header.sh_addr, &available);

		if (code && header.sh_size <= available)
			machine->decode_plt(object, &pieces, header.sh_addr, code, header.sh_size);
	}
	return pieces;
}

bool read_relocation(Elf_Data *data, int number, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, number, relocation);
	if (!gelf_getrel(data, number, &plain))
		return false;
	*relocation = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
	return true;
}
