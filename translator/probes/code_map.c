// SPDX-License-Identifier: GPL-2.0-or-later
/* The extents of functions and their cold parts, and the state of their frames, from CFI. */
#include "translator/probes/code_map.h"

#include <dwarf.h>

#include "formats/machine.h"
#include "lib/util/cleanup.h"
#include "translator/debuginfo/symbols.h"

static bool holds(const struct address_range *range, uint64_t address)
{
	return range->start <= address && address < range->end;
}

static const char *stem_of(const char *name)
{
	return arena_strndup(name, symbol_stem_length(name));
}

static void read_symbols(struct code_map *map)
{
	vector_each(symbol, symbols_of(map->info)) {
		map->has_local_symbols |= symbol->is_function && !symbol->is_global;
		if (!symbol->is_function || !symbol_is_never_called(symbol->name))
			continue;

		const char *function = stem_of(symbol->name);
		code_range_list *parts = name_table_get(&map->cold_parts, function);

		if (!parts)
			name_table_put(&map->cold_parts, function,
				       parts = arena_new(code_range_list));
		vector_push(parts, (struct address_range){ symbol->address,
							   symbol->address + symbol->size });
	}
}

static int compare_pieces(const void *left, const void *right)
{
	return three_way(((const struct plt_piece *)left)->entry,
			 ((const struct plt_piece *)right)->entry);
}

static void find_linkage_tables(struct code_map *map)
{
	static const char *const tables[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	Elf *elf = object_elf(map->object);
	GElf_Shdr header;

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		if (elf_section_named(elf, tables[i], &header))
			vector_push(&map->linkage_tables,
				    (struct address_range){ header.sh_addr,
							    header.sh_addr + header.sh_size });
	map->plt = decode_plt(map->object);
	array_sort(&map->plt, compare_pieces);
}

struct code_map *code_map_of(struct object *object, struct debuginfo *info)
{
	static struct name_table maps;
	struct code_map *map = name_table_get(&maps, info->name);
	unsigned int machine = object_header(object)->e_machine;

	if (map)
		return map;
	map = arena_new(struct code_map);
	map->object = object;
	map->info = info;
	map->machine = machine == EM_AARCH64 ? SP_UNWIND_AARCH64
		       : machine == EM_386   ? SP_UNWIND_I386
					     : SP_UNWIND_X86_64;
	map->disassembler = disassembler_open(map->machine);
	read_symbols(map);
	find_linkage_tables(map);
	name_table_put(&maps, info->name, map);
	return map;
}

/* The C runtime's own functions have neither a size nor an FDE. They reach to the next symbol. */
static bool unsized_function_at(const struct code_map *map, uint64_t address,
				struct address_range *range)
{
	const symbol_list *symbols = symbols_of(map->info);
	const size_t next = array_count_up_to(symbols, address, address);

	if (!next || next == symbols->count)
		return false;
	*range = (struct address_range){ symbols->items[next - 1].address,
					 symbols->items[next].address };
	for (size_t i = next; i-- && symbols->items[i].address == range->start;)
		if (symbols->items[i].is_function && !symbols->items[i].size)
			return true;
	return false;
}

bool code_range_at(const struct code_map *map, uint64_t address, struct address_range *range)
{
	return (function_range_at(map->info, address, range) && holds(range, address)) ||
	       unsized_function_at(map, address, range);
}

code_range_list code_parts_of(const struct code_map *map, const struct code_place *function)
{
	const code_range_list *named =
		function->symbol ? name_table_get(&map->cold_parts, stem_of(function->symbol))
				 : NULL;
	code_range_list parts = { 0 };
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0;
	     function->die && (at = dwarf_ranges(function->die, at, &base, &start, &end)) > 0;)
		vector_push(&parts, (struct address_range){ start, end });
	if (named && !parts.count)
		return *named;
	return parts;
}

bool code_is_in_plt(const struct code_map *map, uint64_t address)
{
	vector_each(table, &map->linkage_tables)
		if (holds(table, address))
			return true;
	return false;
}

uint64_t plt_slot_of(const struct code_map *map, uint64_t address)
{
	const struct plt_piece key = { .entry = address };
	const struct plt_piece *stub =
		map->plt.count
			? bsearch(&key, map->plt.items, map->plt.count, sizeof(key), compare_pieces)
			: NULL;

	return stub ? stub->got_slot : 0;
}

bool code_is_go(const struct code_map *map, uint64_t address)
{
	return go_convention_at(map->info, address) != NOT_GO;
}

static Dwarf_Frame *frame_in(Dwarf_CFI *table, uint64_t address)
{
	Dwarf_Frame *frame;

	return table && !dwarf_cfi_addrframe(table, address, &frame) ? frame : NULL;
}

enum frame_state frame_state_at(const struct code_map *map, uint64_t address, uint64_t *row_start)
{
	const struct sp_unwind_architecture *architecture = &sp_unwind_architectures[map->machine];
	Dwfl_Module *module = object_module(map->object);
	Dwarf_Addr bias, start;
	AUTO_FREE Dwarf_Frame *frame =
		frame_in(dwfl_module_eh_cfi(module, &bias), address)
			?: frame_in(dwfl_module_dwarf_cfi(module, &bias), address);
	Dwarf_Op *cfa;
	size_t count;

	if (!frame || dwarf_frame_cfa(frame, &cfa, &count) ||
	    dwarf_frame_info(frame, &start, NULL, NULL) < 0)
		return FRAME_UNKNOWN;
	if (row_start)
		*row_start = start;
	return count == 1 && cfa->atom == DW_OP_bregx && cfa->number == architecture->sp &&
			       cfa->number2 == (architecture->link ? 0 : architecture->word_size)
		       ? FRAME_ABSENT
		       : FRAME_PRESENT;
}
