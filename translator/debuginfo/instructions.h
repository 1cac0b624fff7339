/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an object's machine code tells, where its debug information does not. */
#ifndef SPILE_DEBUGINFO_INSTRUCTIONS_H
#define SPILE_DEBUGINFO_INSTRUCTIONS_H

#include "lib/disasm/disasm.h"
#include "translator/debuginfo/debuginfo.h"

struct address_range {
	uint64_t start, end;
};

/* The function that holds `address`: by its symbol or, in a stripped file, by its FDE. */
bool function_range_at(struct debuginfo *info, uint64_t address, struct address_range *range);

bool instruction_at(struct debuginfo *info, uint64_t address, struct instruction *instruction);
/* Whether decoding from the start of its function arrives at `address`. */
bool starts_instruction(struct debuginfo *info, uint64_t address);

/* Sets of registers, with a bit for each of the runtime's numbers. */
struct register_use {
	uint64_t read, written;
};

/* False if the operands are not decoded. Only the latest instruction can be asked about. */
bool registers_used(struct debuginfo *info, const struct instruction *instruction,
		    struct register_use *use);

typedef VECTOR(struct instruction) instruction_list;

/* The object's direct calls of `target`, and its jumps to there. They have no `detail`. */
instruction_list branches_to(struct debuginfo *info, uint64_t target);

#endif
