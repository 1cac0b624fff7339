// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads dynamic relocations. */
#include "translator/debuginfo/relocations.h"

#include <string.h>

#include "translator/debuginfo/sources.h"

static bool read_relocation(struct object *object, Elf_Data *entries, uint32_t section_type,
			    int index, GElf_Rela *entry)
{
	const uint8_t *addend;
	size_t available;
	GElf_Rel plain;
	uint32_t word;

	if (section_type == SHT_RELA)
		return gelf_getrela(entries, index, entry);
	if (!gelf_getrel(entries, index, &plain))
		return false;
	*entry = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	addend = object_bytes_at(object, plain.r_offset, &available);
	if (addend && available >= sizeof(word)) {
		memcpy(&word, addend, sizeof(word));
		entry->r_addend = word;
	}
	return true;
}

static void read_section(struct object *object, Elf_Scn *section, const GElf_Shdr *header,
			 unsigned int type, relocation_list *found)
{
	Elf *elf = object_elf(object);
	Elf_Scn *symbols = elf_getscn(elf, header->sh_link);
	Elf_Data *entries = elf_getdata(section, NULL);
	GElf_Shdr table;
	GElf_Rela entry;
	GElf_Sym symbol;

	if (!gelf_getshdr(symbols, &table))
		return;
	for (int i = 0; read_relocation(object, entries, header->sh_type, i, &entry); i++) {
		int index = (int)GELF_R_SYM(entry.r_info);

		if (GELF_R_TYPE(entry.r_info) != type ||
		    !gelf_getsym(elf_getdata(symbols, NULL), index, &symbol))
			continue;
		vector_push(found, (struct relocation){
					   .address = entry.r_offset,
					   .symbol = symbol.st_name ? elf_strptr(elf, table.sh_link,
										 symbol.st_name)
								    : NULL,
					   .is_imported = index && symbol.st_shndx == SHN_UNDEF,
					   .value = symbol.st_value + (uint64_t)entry.r_addend,
					   .size = symbol.st_size });
	}
}

relocation_list relocations_of_type(struct debuginfo *info, unsigned int type)
{
	struct object *object = debuginfo_object(info);
	relocation_list found = { 0 };
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; type && (section = elf_nextscn(object_elf(object), section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
		    (header.sh_type == SHT_RELA || header.sh_type == SHT_REL))
			read_section(object, section, &header, type, &found);
	return found;
}

bool is_main_program(struct debuginfo *info)
{
	Elf *elf = object_elf(debuginfo_object(info));
	Elf_Data *entries = elf_getdata(elf_section_named(elf, ".dynamic", NULL), NULL);
	GElf_Dyn entry;

	/* The dynamic linker tells debuggers of itself through the main program only. */
	for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_DEBUG ||
		    (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE))
			return true;
	return object_header(debuginfo_object(info))->e_type == ET_EXEC;
}
