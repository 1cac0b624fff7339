/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions shared by the descriptors of AArch64 and 32-bit Arm. */
#ifndef SPILE_OBJECT_ARM_ARM_H
#define SPILE_OBJECT_ARM_ARM_H

#include <string.h>

#include "lib/object/unwind/compiler.h"

static inline uint32_t word_at(const uint8_t *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

/* Decodes an ARM modified immediate: a rotated byte. */
static inline uint32_t rotated_constant(uint32_t instruction)
{
	uint32_t byte = instruction & 0xff, turn = instruction >> 7 & 30;

	return turn ? byte >> turn | byte << (32 - turn) : byte;
}

/* aarch64_flow.c */
row_list aarch64_derive_rows(struct compiler *compiler, const struct uncovered_code *uncovered);

/* exidx.c. `cannot_unwind` receives the rows of EXIDX_CANTUNWIND entries. */
row_list rows_from_exidx(struct compiler *compiler, row_list *cannot_unwind);

/* prologues.c: exact rows for the starts of the functions that `described` covers. */
row_list rows_from_arm_prologues(struct compiler *compiler, const row_list *described);

/* trampolines.c */
row_list rows_from_arm_trampolines(struct compiler *compiler);

#endif
