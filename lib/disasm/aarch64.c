// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * AArch64's branches. Capstone 4 knows neither pointer authentication nor SVE, and is not needed:
 * every instruction has four bytes.
 */
#include <string.h>

#include "formats/arm.h"
#include "lib/disasm/internal.h"

#define NOP 0xd503201f

static bool is_trap(uint32_t word)
{
	return !(word >> 16) ||			    /* udf */
	       (word & 0xffe0001f) == 0xd4200000 || /* brk */
	       (word & 0xffe0001f) == 0xd4400000;   /* hlt */
}

bool decode_aarch64(const uint8_t *code, size_t size, struct instruction *instruction)
{
	uint32_t word;
	bool is_conditional;

	if (size < sizeof(word) || instruction->address % sizeof(word))
		return false;
	memcpy(&word, code, sizeof(word));
	instruction->length = sizeof(word);
	instruction->is_nop = word == NOP || (word & 0xffffff3f) == 0xd503241f; /* bti */

	int distance = sp_aarch64_branch(word, &is_conditional);

	if (distance || !is_conditional) {
		instruction->flow = FLOW_JUMP;
		instruction->is_conditional = is_conditional;
		instruction->target = instruction->address + distance;
	} else if (sp_aarch64_is_direct_call(word)) {
		instruction->flow = FLOW_CALL;
		instruction->target = instruction->address + sp_signed_field(word, 0, 26) * 4L;
	} else if (is_trap(word)) {
		instruction->flow = FLOW_TRAP;
	} else if ((word & 0xfffff000) == 0xd65f0000) {
		instruction->flow = FLOW_RETURN;
	} else if (sp_aarch64_is_call(word) || sp_aarch64_leaves(word)) {
		instruction->flow = sp_aarch64_is_call(word) ? FLOW_CALL : FLOW_JUMP;
		instruction->is_indirect = true;
	}
	return true;
}
