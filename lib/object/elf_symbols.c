// SPDX-License-Identifier: GPL-2.0-or-later
/* Collects an object's symbols: ELF's own, the names in Go's function table, and PLT entries. */
#include "lib/object/tables.h"

#include <string.h>

#include "lib/object/go.h"
#include "lib/object/internal.h"
#include "lib/object/machine.h"
#include "lib/object/symbol_extent.h"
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

struct collector {
	struct object *object;
	symbol_list symbols;
	VECTOR(struct section_range) code_sections;
	VECTOR(struct import) imports;
	bool has_local_functions; /* so the symbols have not been stripped */
};

static int compare_sections(const void *left, const void *right)
{
	const struct section_range *a = left, *b = right;

	return three_way(a->start, b->start);
}

static void find_code_sections(struct collector *collector)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(collector->object->elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
			array_push(&collector->code_sections,
				   { header.sh_addr, header.sh_addr + header.sh_size });
	array_sort(&collector->code_sections, compare_sections);
}

/* The bytes from an address to the end of its code section; 0 for data. */
static uint64_t code_after(const struct collector *collector, uint64_t address)
{
	size_t count = array_count_up_to(&collector->code_sections, start, address);
	uint64_t end = count ? collector->code_sections.items[count - 1].end : 0;

	return end > address ? end - address : 0;
}

/*
 * A variable in .bss gets the offset that it would have if its segment went on in the file, unless
 * another segment lies there.
 */
static bool offset_in_bss(const struct object *object, uint64_t address, uint64_t size,
			  uint64_t *offset)
{
	const GElf_Phdr *end = object->segments + object->segment_count, *home = object->segments;

	while (home < end && (home->p_type != PT_LOAD || address - home->p_vaddr >= home->p_memsz))
		home++;
	if (home == end || !home->p_filesz || !size)
		return false;
	*offset = home->p_offset + (address - home->p_vaddr);
	for (const GElf_Phdr *other = object->segments; other < end; other++)
		if (other->p_type == PT_LOAD && *offset < other->p_offset + other->p_filesz &&
		    other->p_offset < *offset + size)
			return false;
	return true;
}

static void add(struct collector *collector, uint64_t address, struct listed_symbol symbol)
{
	if (!symbol.name_length ||
	    (!object_address_to_offset(collector->object, address, &symbol.start) &&
	     !offset_in_bss(collector->object, address, symbol.size, &symbol.start)))
		return;
	symbol.limit = symbol.start + code_after(collector, address);
	if (symbol.size || symbol.limit > symbol.start)
		array_push(&collector->symbols, symbol);
}

/* `suffix` is "", "@@VERSION" for the current version, or "@VERSION" for an old one. */
static enum symbol_rank rank_of(const GElf_Sym *symbol, const char *suffix)
{
	if (GELF_ST_BIND(symbol->st_info) == STB_LOCAL)
		return SYMBOL_LOCAL;
	if (suffix[0] == '@' && suffix[1] != '@')
		return SYMBOL_OLD_VERSION;
	return GELF_ST_BIND(symbol->st_info) == STB_WEAK ? SYMBOL_WEAK : SYMBOL_GLOBAL;
}

/* .dynsym keeps its versions in a section of their own. */
static Elf_Data *find_versions(const struct collector *collector, int symbol_count)
{
	Elf_Scn *section = elf_section_named(collector->object->elf, ".gnu.version", NULL);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	return data && data->d_size == symbol_count * sizeof(GElf_Versym) ? data : NULL;
}

static void add_elf_symbols(struct collector *collector)
{
	Dwfl_Module *module = collector->object->module;
	int count = dwfl_module_getsymtab(module);
	Elf_Data *versions = find_versions(collector, count);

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
		    is_mapping_symbol(collector->object, name))
			continue;

		if (type == STT_FUNC && GELF_ST_BIND(symbol.st_info) == STB_LOCAL)
			collector->has_local_functions = true;

		size_t length = strnlen(name, LONGEST_NAME);
		const char *suffix = memchr(name, '@', length);

		if (suffix)
			length = suffix - name;
		else
			suffix = versions && gelf_getversym(versions, i, &version) && version >> 15
					 ? "@"
					 : "";
		add(collector, symbol_address(collector->object, &symbol, address),
		    (struct listed_symbol){ name, length, .size = symbol.st_size,
					    .rank = rank_of(&symbol, suffix) });
	}
}

static void add_go_symbols(struct collector *collector)
{
	struct go_table table = go_table_open(collector->object);
	struct go_function function;

	if (elf_section_named(collector->object->elf, ".symtab", NULL))
		return;
	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function))
			add(collector, function.start,
			    (struct listed_symbol){ function.name,
						    strnlen(function.name, LONGEST_NAME),
						    .size = function.end - function.start });
}

/* An indirect function's relocation has no symbol, only the address of its resolver. */
static char *name_by_resolver(const struct collector *collector, uint64_t address)
{
	const symbol_list *symbols = &collector->symbols;
	uint64_t offset;

	if (!object_address_to_offset(collector->object, address, &offset) || !offset)
		return NULL;

	size_t best = array_count_up_to(symbols, start, offset - 1);

	if (best == symbols->count || symbols->items[best].start != offset)
		return NULL;
	return must_printf("%.*s@plt", (int)symbols->items[best].name_length,
			   symbols->items[best].name);
}

static struct import *find_import(struct collector *collector, uint64_t slot)
{
	size_t count = array_count_up_to(&collector->imports, slot, slot);

	return count && collector->imports.items[count - 1].slot == slot
		       ? &collector->imports.items[count - 1]
		       : NULL;
}

static void name_import(void *collector, uint64_t slot, const char *name, uint64_t addend)
{
	struct import *import = find_import(collector, slot);

	if (import && !import->name)
		import->name = name ? must_printf("%.*s@plt", LONGEST_NAME, name)
				    : name_by_resolver(collector, addend);
}

static int compare_imports(const void *left, const void *right)
{
	const struct import *a = left, *b = right;

	return three_way(a->slot, b->slot);
}

static void add_plt_symbols(struct collector *collector)
{
	plt_pieces pieces = decode_plt(collector->object);

	vector_each(piece, &pieces)
		if (piece->got_slot)
			array_push(&collector->imports, { .slot = piece->got_slot });
	array_sort(&collector->imports, compare_imports);
	symbol_list_sort(&collector->symbols);
	if (collector->imports.count)
		each_dynamic_relocation(collector->object, name_import, collector);
	vector_each(piece, &pieces) {
		const struct import *import = find_import(collector, piece->got_slot);
		/* An entry that is never bound lazily is half the size. */
		uint64_t size = piece + 1 < pieces.items + pieces.count && piece[1].got_slot
					? piece[1].entry - piece->entry
					: code_after(collector, piece->entry);

		if (import && import->name)
			add(collector, piece->entry,
			    (struct listed_symbol){
				    import->name, strlen(import->name),
				    .size = size < LONGEST_PLT_ENTRY ? size : LONGEST_PLT_ENTRY });
	}
	free(pieces.items);
}

/* In a stripped file, what follows a symbol's own code is often a function that has no name. */
static void limit_unsized_symbols(struct collector *collector)
{
	const struct object *object = collector->object;
	const struct machine *machine = machine_of(object);
	AUTO_DISASSEMBLER struct disassembler *disassembler =
		machine ? disassembler_open(machine->unwind) : NULL;
	symbol_list *symbols = &collector->symbols;

	symbol_list_sort(symbols);
	for (size_t best = 0, next; disassembler && best < symbols->count; best = next) {
		struct listed_symbol *symbol = &symbols->items[best];
		uint64_t end =
			symbol->limit < object->image_size ? symbol->limit : object->image_size;

		for (next = best;
		     next < symbols->count && symbols->items[next].start == symbol->start;)
			next++;
		if (next < symbols->count && symbols->items[next].start < end)
			end = symbols->items[next].start;
		if (!symbol->size && end > symbol->start)
			symbol->limit =
				symbol->start +
				symbol_extent(disassembler, object->image + symbol->start,
					      end - symbol->start, collector->has_local_functions);
	}
}

struct error *compile_symbol_table(struct object *object, bool demangled,
				   struct sp_symbol_table **table)
{
	struct collector collector = { .object = object };
	struct error *error = object_check_loadable(object);

	*table = NULL;
	if (error)
		return error;
	find_code_sections(&collector);
	add_elf_symbols(&collector);
	add_go_symbols(&collector);
	add_plt_symbols(&collector);
	limit_unsized_symbols(&collector);
	*table = symbol_list_to_table(&collector.symbols, demangled);
	vector_each(import, &collector.imports)
		free(import->name);
	free(collector.imports.items);
	free(collector.code_sections.items);
	free(collector.symbols.items);
	return NULL;
}
