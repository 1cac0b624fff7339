// SPDX-License-Identifier: GPL-2.0-or-later
/* The descriptors of AArch64 and of 32-bit Arm, and their PLTs. */
#include "lib/object/arm/arm.h"

#define INSTRUCTION_SIZE 4
#define BTI_C 0xd503245f
#define PUSH_X16_AND_LR 0xa9bf7bf0
#define BR_X17 0xd61f0220
#define THUMB_BX_PC 0x4778

/* [bti c] adrp x16, PAGE; ldr x17, [x16, #OFFSET]; add x16, ...; [autia1716] br x17 */
static void decode_aarch64_plt(UNUSED const struct object *object, plt_pieces *pieces,
			       uint64_t address, const uint8_t *code, size_t size)
{
	struct plt_piece piece = { .start = address };

	for (size_t at = 0; at + INSTRUCTION_SIZE <= size; at += INSTRUCTION_SIZE) {
		uint32_t instruction = word_at(code + at);

		if ((instruction & 0x9f00001f) == 0x90000010) {
			int64_t pages =
				sp_signed_field(instruction, 5, 19) * 4L + (instruction >> 29 & 3);
			bool lands = at && word_at(code + at - INSTRUCTION_SIZE) == BTI_C;

			piece.entry = address + at - (lands ? INSTRUCTION_SIZE : 0);
			piece.got_slot = ((address + at) & ~0xfffULL) + pages * 0x1000;
		} else if ((instruction & 0xffc003ff) == 0xf9400211) {
			piece.got_slot += (instruction >> 10 & 0xfff) * sizeof(uint64_t);
		} else if (instruction == PUSH_X16_AND_LR || instruction == BR_X17) {
			piece.end = address + at + INSTRUCTION_SIZE;
			array_push(pieces, piece);
			piece = (struct plt_piece){ piece.end,
						    .words = instruction == BR_X17 ? 0 : 2 };
		}
	}
}

/* [bx pc] add ip, pc, #N; add ip, ip, #N...; ldr pc, [ip, #N]! */
static void decode_arm_plt(UNUSED const struct object *object, plt_pieces *pieces, uint64_t address,
			   const uint8_t *code, size_t size)
{
	struct plt_piece piece = { 0 };

	for (size_t at = 0; at + INSTRUCTION_SIZE <= size; at += INSTRUCTION_SIZE) {
		uint32_t instruction = word_at(code + at), form = instruction & 0xfffff000;

		if (form == 0xe28fc000) {
			bool has_thumb_entry =
				at &&
				(uint16_t)word_at(code + at - INSTRUCTION_SIZE) == THUMB_BX_PC;

			piece.start = address + at - (has_thumb_entry ? INSTRUCTION_SIZE : 0);
			piece.entry = piece.start;
			piece.got_slot = address + at + 8 + rotated_constant(instruction);
		} else if (form == 0xe28cc000) {
			piece.got_slot += rotated_constant(instruction);
		} else if (form == 0xe5bcf000 && piece.start) {
			piece.got_slot = (uint32_t)(piece.got_slot + (instruction & 0xfff));
			piece.end = address + at + INSTRUCTION_SIZE;
			array_push(pieces, piece);
			piece = (struct plt_piece){ 0 };
		}
	}
}

static size_t find_aarch64_prologue(UNUSED const struct compiler *compiler, const uint8_t *code,
				    size_t size)
{
	for (size_t at = 0; at + INSTRUCTION_SIZE <= size; at += INSTRUCTION_SIZE)
		if (sp_aarch64_links_frame(word_at(code + at)))
			return at;
	return size;
}

static row_list rows_from_ehabi(struct compiler *compiler, row_list *cannot_unwind)
{
	row_list described = rows_from_exidx(compiler, cannot_unwind);
	row_list rows = rows_from_arm_prologues(compiler, &described);

	rows_fill(&rows, described);
	return rows;
}

const struct machine aarch64_machine = {
	.elf_machine = EM_AARCH64,
	.elf_class = ELFCLASS64,
	.unwind = SP_UNWIND_AARCH64,
	.go_interruption_push = 16,
	.multiarch = "aarch64-linux-gnu",
	.has_mapping_symbols = true,
	.decode_plt = decode_aarch64_plt,
	.override_rows = rows_from_arm_trampolines,
	.padding_bytes = "\x1f\x20\x03\xd5",
	.derive_rows = aarch64_derive_rows,
	.find_prologue = find_aarch64_prologue,
};

/* 32-bit Arm has no standard frame record, so frame pointers are never followed. */
const struct machine arm_machine = {
	.elf_machine = EM_ARM,
	.elf_class = ELFCLASS32,
	.unwind = SP_UNWIND_ARM,
	.go_interruption_push = 4,
	.multiarch = "arm-linux-gnueabihf",
	.padding_bytes = "",
	.mode_bits = SP_ARM_THUMB_BIT,
	.has_mapping_symbols = true,
	.decode_plt = decode_arm_plt,
	.override_rows = rows_from_arm_trampolines,
	.native_rows = rows_from_ehabi,
};
