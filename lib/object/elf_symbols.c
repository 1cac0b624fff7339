// SPDX-License-Identifier: GPL-2.0-or-later
/* Gathers an object's symbols: ELF's own, the names in Go's function table, and PLT entries. */
#include "lib/object/tables.h"

#include <string.h>

#include "lib/object/go.h"
#include "lib/object/internal.h"
#include "lib/object/machine.h"
#include "lib/object/symbols.h"

#define LONGEST_NAME 65536
#define LONGEST_PLT_ENTRY 16

struct section_range {
	uint64_t start, end;
};

/* A slot of the global offset table, and the name of a PLT entry that jumps through it. */
struct import {
	uint64_t slot;
	char *name;
};

struct gathering {
	struct object *object;
	symbol_list symbols;
	VECTOR(struct section_range) code_sections;
	VECTOR(struct import) imports;
};

static int compare_sections(const void *left, const void *right)
{
	const struct section_range *a = left, *b = right;

	return three_way(a->start, b->start);
}

static void find_code_sections(struct gathering *gathering)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(gathering->object->elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
			array_push(&gathering->code_sections,
				   { header.sh_addr, header.sh_addr + header.sh_size });
	array_sort(&gathering->code_sections, compare_sections);
}

/* How much of its section of code follows an address; 0 for data. */
static uint64_t code_after(const struct gathering *gathering, uint64_t address)
{
	size_t count = array_count_up_to(&gathering->code_sections, start, address);
	uint64_t end = count ? gathering->code_sections.items[count - 1].end : 0;

	return end > address ? end - address : 0;
}

static void add(struct gathering *gathering, uint64_t address, struct listed_symbol symbol)
{
	if (!symbol.name_length ||
	    !object_address_to_offset(gathering->object, address, &symbol.start))
		return;
	symbol.limit = symbol.start + code_after(gathering, address);
	if (symbol.size || symbol.limit > symbol.start)
		array_push(&gathering->symbols, symbol);
}

/* `suffix` is "", "@@VERSION" for the current version, or "@VERSION" for an old one. */
static enum symbol_standing standing(const GElf_Sym *symbol, const char *suffix)
{
	if (GELF_ST_BIND(symbol->st_info) == STB_LOCAL)
		return SYMBOL_LOCAL;
	if (suffix[0] == '@' && suffix[1] != '@')
		return SYMBOL_OLD_VERSION;
	return GELF_ST_BIND(symbol->st_info) == STB_WEAK ? SYMBOL_WEAK : SYMBOL_GLOBAL;
}

/* .dynsym keeps its versions in a section of their own. */
static Elf_Data *find_versions(const struct gathering *gathering, int symbol_count)
{
	Elf_Scn *section = elf_section_named(gathering->object->elf, ".gnu.version", NULL);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	return data && data->d_size == symbol_count * sizeof(GElf_Versym) ? data : NULL;
}

static void add_elf_symbols(struct gathering *gathering)
{
	Dwfl_Module *module = gathering->object->module;
	int count = dwfl_module_getsymtab(module);
	Elf_Data *versions = find_versions(gathering, count);

	for (int i = 1; i < count; i++) {
		GElf_Versym version = 0;
		GElf_Addr address;
		GElf_Word section;
		GElf_Sym symbol;
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, &address, &section, NULL, NULL);
		int type = name ? GELF_ST_TYPE(symbol.st_info) : STT_FILE;

		if (type == STT_FILE || type == STT_SECTION || type == STT_TLS ||
		    section == SHN_UNDEF || section == SHN_ABS || section == (GElf_Word)-1 ||
		    is_mapping_symbol(gathering->object, name))
			continue;

		size_t length = strnlen(name, LONGEST_NAME);
		const char *suffix = memchr(name, '@', length);

		if (suffix)
			length = suffix - name;
		else
			suffix = versions && gelf_getversym(versions, i, &version) && version >> 15
					 ? "@"
					 : "";
		add(gathering, symbol_address(gathering->object, &symbol, address),
		    (struct listed_symbol){ name, length, .size = symbol.st_size,
					    .standing = standing(&symbol, suffix) });
	}
}

static void add_go_symbols(struct gathering *gathering)
{
	struct go_table table = go_table_open(gathering->object);
	struct go_function function;

	if (elf_section_named(gathering->object->elf, ".symtab", NULL))
		return;
	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function))
			add(gathering, function.start,
			    (struct listed_symbol){ function.name,
						    strnlen(function.name, LONGEST_NAME),
						    .size = function.end - function.start });
}

/* An indirect function's relocation has no symbol, only the address of its resolver. */
static char *name_by_resolver(const struct gathering *gathering, uint64_t address)
{
	const symbol_list *symbols = &gathering->symbols;
	uint64_t offset;

	if (!object_address_to_offset(gathering->object, address, &offset) || !offset)
		return NULL;

	size_t best = array_count_up_to(symbols, start, offset - 1);

	if (best == symbols->count || symbols->items[best].start != offset)
		return NULL;
	return must_printf("%.*s@plt", (int)symbols->items[best].name_length,
			   symbols->items[best].name);
}

static char *name_import(const struct gathering *gathering, const GElf_Shdr *relocations,
			 const GElf_Rela *relocation)
{
	Elf *elf = gathering->object->elf;
	Elf_Scn *table = elf_getscn(elf, relocations->sh_link);
	int number = (int)GELF_R_SYM(relocation->r_info);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!number)
		return name_by_resolver(gathering, relocation->r_addend);
	if (!gelf_getshdr(table, &header) ||
	    !gelf_getsym(elf_getdata(table, NULL), number, &symbol))
		return NULL;

	const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

	return name ? must_printf("%.*s@plt", LONGEST_NAME, name) : NULL;
}

static struct import *find_import(struct gathering *gathering, uint64_t slot)
{
	size_t count = array_count_up_to(&gathering->imports, slot, slot);

	return count && gathering->imports.items[count - 1].slot == slot
		       ? &gathering->imports.items[count - 1]
		       : NULL;
}

static void name_imports(struct gathering *gathering, const char *section_name)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_section_named(gathering->object->elf, section_name, &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	GElf_Rela relocation;

	for (int i = 0; data && read_relocation(data, i, &relocation); i++) {
		struct import *import = find_import(gathering, relocation.r_offset);

		if (import && !import->name)
			import->name = name_import(gathering, &header, &relocation);
	}
}

static int compare_imports(const void *left, const void *right)
{
	const struct import *a = left, *b = right;

	return three_way(a->slot, b->slot);
}

static void add_plt_symbols(struct gathering *gathering)
{
	static const char *const sections[] = { ".rela.plt", ".rela.dyn", ".rel.plt", ".rel.dyn" };
	plt_pieces pieces = decode_plt(gathering->object);

	vector_each(piece, &pieces)
		if (piece->got_slot)
			array_push(&gathering->imports, { .slot = piece->got_slot });
	array_sort(&gathering->imports, compare_imports);
	symbol_list_sort(&gathering->symbols);
	for (size_t i = 0; i < COUNT_OF(sections) && gathering->imports.count; i++)
		name_imports(gathering, sections[i]);
	vector_each(piece, &pieces) {
		const struct import *import = find_import(gathering, piece->got_slot);
		/* An entry that is never bound lazily takes half the room. */
		uint64_t size = piece + 1 < pieces.items + pieces.count && piece[1].got_slot
					? piece[1].entry - piece->entry
					: code_after(gathering, piece->entry);

		if (import && import->name)
			add(gathering, piece->entry,
			    (struct listed_symbol){
				    import->name, strlen(import->name),
				    .size = size < LONGEST_PLT_ENTRY ? size : LONGEST_PLT_ENTRY });
	}
	free(pieces.items);
}

struct error *compile_symbol_table(struct object *object, bool demangled,
				   struct sp_symbol_table **table)
{
	struct gathering gathering = { .object = object };
	struct error *error = object_check_loadable(object);

	*table = NULL;
	if (error)
		return error;
	find_code_sections(&gathering);
	add_elf_symbols(&gathering);
	add_go_symbols(&gathering);
	add_plt_symbols(&gathering);
	*table = symbol_list_to_table(&gathering.symbols, demangled);
	vector_each(import, &gathering.imports)
		free(import->name);
	free(gathering.imports.items);
	free(gathering.code_sections.items);
	free(gathering.symbols.items);
	return NULL;
}
