// SPDX-License-Identifier: GPL-2.0-or-later
/* Passes each section of the PLT to its machine's decoder. */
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

static void visit_section(Elf *elf, const char *section_name, relocation_visitor *visit,
			  void *context)
{
	GElf_Shdr header, symbols_header;
	Elf_Data *data = elf_data_named(elf, section_name, &header);
	Elf_Scn *section = data ? elf_getscn(elf, header.sh_link) : NULL;
	Elf_Data *symbols =
		gelf_getshdr(section, &symbols_header) ? elf_getdata(section, NULL) : NULL;
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (int i = 0; data && read_relocation(data, i, &relocation); i++) {
		int number = (int)GELF_R_SYM(relocation.r_info);
		const char *name = number && symbols && gelf_getsym(symbols, number, &symbol)
					   ? elf_strptr(elf, symbols_header.sh_link, symbol.st_name)
					   : NULL;

		if (name || !number)
			visit(context, relocation.r_offset, name, relocation.r_addend);
	}
}

void each_dynamic_relocation(const struct object *object, relocation_visitor *visit, void *context)
{
	static const char *const sections[] = { ".rela.plt", ".rela.dyn", ".rel.plt", ".rel.dyn" };

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		visit_section(object->elf, sections[i], visit, context);
}
