/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a program's functions lie, and what its unwind data says about their frames. */
#ifndef SPILE_PROBES_CODE_MAP_H
#define SPILE_PROBES_CODE_MAP_H

#include "lib/object/array.h"
#include "lib/object/object.h"
#include "lib/object/plt.h"
#include "lib/util/name_table.h"
#include "translator/debuginfo/code.h"
#include "translator/debuginfo/instructions.h"

typedef VECTOR(struct address_range) code_range_list;

struct code_map {
	struct object *object;
	struct debuginfo *info;
	enum sp_unwind_machine machine;
	struct disassembler *disassembler;
	bool has_local_symbols; /* so that the cold parts of functions have names */

	/* Private. */
	code_range_list linkage_tables;
	plt_pieces plt;		      /* in order of address */
	struct name_table cold_parts; /* a code_range_list for each function's name */
};

/* It is made once for each file, and lives until stap exits. */
struct code_map *code_map_of(struct object *object, struct debuginfo *info);

/* The function, or the part of one, that holds `address`. False if nothing delimits it. */
bool code_range_at(const struct code_map *map, uint64_t address, struct address_range *range);
/* The parts of a function that DWARF or their names assign to it. It may include the first. */
code_range_list code_parts_of(const struct code_map *map, const struct code_place *function);

bool code_is_in_plt(const struct code_map *map, uint64_t address);
/* The GOT slot that the PLT stub at `address` jumps through, or 0. */
uint64_t plt_slot_of(const struct code_map *map, uint64_t address);
bool code_is_go(const struct code_map *map, uint64_t address);

enum frame_state {
	FRAME_UNKNOWN,
	FRAME_ABSENT, /* the stack is as at the function's entry */
	FRAME_PRESENT,
};

/* Before the instruction at `address`. `row_start`, unless NULL, gets where that state begins. */
enum frame_state frame_state_at(const struct code_map *map, uint64_t address, uint64_t *row_start);

#endif
