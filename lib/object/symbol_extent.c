// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the control flow from a symbol, so that its name does not cover unrelated code. */
#include "lib/object/symbol_extent.h"

#include "lib/object/array.h"
#include "lib/util/cleanup.h"

#define MAX_EXTENT (1 << 20)

enum mark {
	UNREACHED,
	REACHED,
	CALLED, /* the start of another function */
};

struct flow {
	struct disassembler *disassembler;
	const uint8_t *code;
	size_t size;
	uint8_t *marks; /* an enum mark for each byte at which an instruction starts */
	VECTOR(size_t) pending;
	bool jumps_indirectly;
};

static bool decode_at(const struct flow *flow, size_t at, struct instruction *instruction)
{
	return at < flow->size &&
	       disassemble(flow->disassembler, flow->code + at, flow->size - at, at, instruction);
}

static void follow_path(struct flow *flow, size_t at)
{
	struct instruction instruction;

	for (; decode_at(flow, at, &instruction) && !flow->marks[at]; at += instruction.length) {
		bool is_local = !instruction.is_indirect && instruction.target < flow->size;

		flow->marks[at] = REACHED;
		if (instruction.flow == FLOW_CALL) {
			/* A call to the next instruction only reads the pc. */
			if (is_local && instruction.target > at + instruction.length)
				flow->marks[instruction.target] = CALLED;
		} else if (instruction.flow == FLOW_JUMP) {
			flow->jumps_indirectly |= instruction.is_indirect;
			if (is_local)
				array_push(&flow->pending, instruction.target);
			if (!instruction.is_conditional)
				return;
		} else if (instruction.flow != FLOW_NEXT) {
			return;
		}
	}
}

size_t symbol_extent(struct disassembler *disassembler, const uint8_t *code, size_t size,
		     bool trusts_size)
{
	struct flow flow = { disassembler, code, .size = size < MAX_EXTENT ? size : MAX_EXTENT };
	AUTO_FREE uint8_t *marks = flow.marks = must_alloc(flow.size + 1);
	struct instruction instruction;
	size_t end = 0;

	array_push(&flow.pending, 0);
	while (flow.pending.count)
		follow_path(&flow, flow.pending.items[--flow.pending.count]);
	free(flow.pending.items);
	if (flow.jumps_indirectly && trusts_size)
		return size;
	for (size_t at = 0; decode_at(&flow, at, &instruction); at += instruction.length) {
		if (marks[at] == REACHED)
			end = at + instruction.length;
		else if (marks[at] == CALLED || !instruction.is_nop)
			break;
	}
	return end;
}
