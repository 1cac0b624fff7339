// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Maglev, the middle compiler of V8 13.6, may leave no source positions. But each call that can run
 * JavaScript has a safepoint, and that has a translation: the program by which deoptimization would
 * make an interpreted frame for each function that is active there.
 */
#include "v8.h"

#define SAFEPOINT_COUNT 4
#define SAFEPOINT_FORMAT 8
#define FIRST_SAFEPOINT 16

/* The first opcodes start the frames of functions, and of these the first are interpreted. */
#define INTERPRETED_OPCODES 2
#define FUNCTION_OPCODES 4
#define REPEAT 44 /* from the base translation; a greater opcode includes the count */

static const char operand_counts[REPEAT + 1] = "64332134333100331110111111111111111110111112";

struct operation {
	sp_u32 opcode;
	sp_u32 operands[3]; /* the first ones; the lowest bit of most is a sign */
};

/* A translation may say that some of its operations equal those at the same place in another. */
struct translation {
	struct sp_interp_cursor own, base;
	sp_u32 repeats; /* that are left */
	sp_u32 lag;	/* of `base`, in operations */
};

static sp_u32 next_field(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor, sp_u32 size)
{
	sp_u64 value = 0;

	for (sp_u32 i = 0; i < size; i++)
		value |= (sp_u64)sp_interp_next_byte(walk, cursor) << 8 * i;
	return value;
}

/* A safepoint has its offset, the number of its exit from 1, and that exit's offset from 1. */
bool sp_v8_find_safepoint(struct sp_interp_walk *walk, sp_u64 table, sp_u32 offset, sp_u32 *exit)
{
	const sp_u32 count = sp_interp_integer(walk, table + SAFEPOINT_COUNT, 4);
	const sp_u32 format = sp_interp_integer(walk, table + SAFEPOINT_FORMAT, 4);
	const sp_u32 rest_size = 1 + (format >> 1 & 7), offset_size = format >> 4 & 7;
	struct sp_interp_cursor cursor = { .address = table + FIRST_SAFEPOINT, .left = ~0ULL };

	for (sp_u32 i = 0; format & 1 && i < count && !sp_interp_failed(walk); i++) {
		const sp_u32 call = next_field(walk, &cursor, offset_size);
		const sp_u32 number = next_field(walk, &cursor, format >> 7 & 7);
		const sp_u32 trampoline = next_field(walk, &cursor, offset_size);

		if (number && (offset == call || offset + 1 == trampoline)) {
			*exit = number - 1;
			return true;
		}
		next_field(walk, &cursor, rest_size);
	}
	return false;
}

static void read_operands(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor,
			  sp_u32 opcode, struct operation *operation)
{
	const sp_u32 count =
		sp_interp_check(walk, opcode < REPEAT) ? operand_counts[opcode] - '0' : 0;

	*operation = (struct operation){ .opcode = opcode };
	for (sp_u32 i = 0; i < count; i++) {
		const sp_u32 operand = sp_v8_next_number(walk, cursor);

		if (i < sizeof(operation->operands) / sizeof(operand))
			operation->operands[i] = operand;
	}
}

static void read_next(struct sp_interp_walk *walk, struct translation *from, struct operation *next)
{
	sp_u32 opcode;

	from->lag++;
	if (!from->repeats) {
		opcode = sp_interp_next_byte(walk, &from->own);
		if (opcode < REPEAT) {
			read_operands(walk, &from->own, opcode, next);
			return;
		}
		from->repeats = opcode > REPEAT ? opcode - (REPEAT + 1)
						: sp_v8_next_number(walk, &from->own);
	}
	from->repeats--;
	do
		read_operands(walk, &from->base, sp_interp_next_byte(walk, &from->base), next);
	while (--from->lag && !sp_interp_failed(walk));
}

/* The first operation has the distance back to the base, and the counts of all frames and of
 * functions. */
bool sp_v8_find_translated_frame(struct sp_interp_walk *walk, struct sp_interp_cursor start,
				 sp_u32 level, sp_u32 *literal, sp_u32 *bytecode_offset)
{
	struct translation translation = { .own = start };
	struct operation operation;
	sp_u32 left;

	read_next(walk, &translation, &operation);
	translation.base =
		(struct sp_interp_cursor){ .address = start.address - operation.operands[0],
					   .left = operation.operands[0] };
	left = operation.operands[2] >> 1;
	while (left > level && !sp_interp_failed(walk)) {
		read_next(walk, &translation, &operation);
		if (operation.opcode < FUNCTION_OPCODES && --left == level) {
			*literal = operation.operands[1] >> 1;
			*bytecode_offset = operation.opcode < INTERPRETED_OPCODES &&
							   !(operation.operands[0] & 1)
						   ? operation.operands[0] >> 1
						   : SP_V8_NO_POSITION;
			return true;
		}
	}
	return false;
}
