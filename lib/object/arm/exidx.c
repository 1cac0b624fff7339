// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Compiles the tables of Arm's exception handling ABI (EHABI). .ARM.exidx has an entry for each run
 * of functions, with unwind instructions inline or in .ARM.extab. The instructions undo the entire
 * prologue, so they are valid only in a function's body.
 */
#include "lib/object/arm/arm.h"

#include "lib/object/cursor.h"

#define ENTRY_SIZE 8
#define CANNOT_UNWIND 1
#define IS_COMPACT 0x80000000
#define FINISH 0xb0
#define MAX_FRAME_SIZE (1 << 28)

enum outcome {
	CONTINUES,
	FINISHED,
	REFUSED,
	DAMAGED,
};

/*
 * While the instructions run, `layout.size` is EHABI's virtual sp. It and `popped_at` are relative
 * to the base register.
 */
struct evaluation {
	struct cursor code;
	struct frame_layout layout;
	uint32_t popped;
	int popped_at[SP_ARM_PC + 1];
};

static enum outcome move(struct evaluation *evaluation, int64_t distance)
{
	distance += evaluation->layout.size;
	if (distance > MAX_FRAME_SIZE || distance < -MAX_FRAME_SIZE)
		return DAMAGED;
	evaluation->layout.size = (int)distance;
	return CONTINUES;
}

static enum outcome pop(struct evaluation *evaluation, uint32_t registers)
{
	evaluation->popped |= registers;
	for (; registers; registers &= registers - 1) {
		evaluation->popped_at[__builtin_ctz(registers)] = evaluation->layout.size;
		evaluation->layout.size += 4;
	}
	return CONTINUES;
}

static enum outcome switch_base(struct evaluation *evaluation, unsigned number)
{
	if (evaluation->popped || number == SP_ARM_SP || number == SP_ARM_PC)
		return DAMAGED;
	evaluation->layout = (struct frame_layout){ .base = number };
	return CONTINUES;
}

/* Coprocessor registers matter only for the stack space that they take. */
static enum outcome run_extended(struct evaluation *evaluation, unsigned code)
{
	if (code == 0xb2)
		return move(evaluation,
			    0x204 + 4 * (int64_t)(uint32_t)cursor_leb128(&evaluation->code, false));
	if ((code & 0xf8) == 0xb8)
		return move(evaluation, 8 * (code & 7) + 12);
	if ((code >= 0xc0 && code <= 0xc5) || (code & 0xf8) == 0xd0)
		return move(evaluation, 8 * (code & 7) + 8);

	unsigned operand = cursor_unsigned(&evaluation->code, 1);
	bool is_mask = operand && operand < 16;

	if (code == 0xb1 && is_mask)
		return pop(evaluation, operand);
	if (code == 0xc7 && is_mask)
		return move(evaluation, 4L * __builtin_popcount(operand));
	if (code == 0xb3 || code == 0xc6 || code == 0xc8 || code == 0xc9)
		return move(evaluation, 8 * (operand & 15) + (code == 0xb3 ? 12 : 8));
	return DAMAGED;
}

static enum outcome run_instruction(struct evaluation *evaluation)
{
	unsigned code =
		cursor_left(&evaluation->code) ? cursor_unsigned(&evaluation->code, 1) : FINISH;
	int distance = 4 * (int)(code & 0x3f) + 4;

	if (code == FINISH)
		return FINISHED;
	/* Further instructions would be relative to a value in memory. */
	if (evaluation->popped & 1U << SP_ARM_SP)
		return DAMAGED;
	if (code < 0x80)
		return move(evaluation, code & 0x40 ? -distance : distance);
	if (code < 0x90) {
		uint32_t registers = ((code & 15) << 8 | cursor_unsigned(&evaluation->code, 1))
				     << 4;

		return registers ? pop(evaluation, registers) : REFUSED;
	}
	if (code < 0xa0)
		return switch_base(evaluation, code & 15);
	if (code < 0xb0)
		return pop(evaluation,
			   ((2U << (code & 7)) - 1) << 4 | (code & 8 ? 1U << SP_ARM_LR : 0));
	return run_extended(evaluation, code);
}

static uint32_t rule_of_instructions(struct compiler *compiler, const uint8_t *code, size_t size)
{
	struct evaluation evaluation = { { code, code + size, false }, .layout.base = SP_ARM_SP };
	struct frame_layout *layout = &evaluation.layout;
	enum outcome outcome;

	while ((outcome = run_instruction(&evaluation)) == CONTINUES)
		continue;
	if (outcome == DAMAGED || evaluation.code.failed)
		return rule_of_kind(compiler, SP_RULE_UNUSABLE);
	if (outcome == REFUSED)
		return rule_of_kind(compiler, SP_RULE_CANNOT_UNWIND);
	for (int number = 0; number <= SP_ARM_PC; number++) {
		if (!(evaluation.popped & 1U << number))
			continue;
		layout->saved_at[number] = evaluation.popped_at[number] - layout->size;
		if (!layout->saved_at[number])
			return rule_of_kind(compiler, SP_RULE_UNUSABLE);
	}
	layout->is_signal = layout->saved_at[SP_ARM_SP] && layout->saved_at[SP_ARM_PC];
	layout->holds_at_calls_only =
		!layout->is_signal && (layout->size || layout->base != SP_ARM_SP);
	return rule_of_layout(compiler, *layout);
}

/* Decodes a prel31 field: a 31-bit offset from the field's own address. */
static uint32_t relative_address(uint64_t field, uint32_t word)
{
	return field + sp_signed_field(word, 0, 31);
}

/* The instructions are packed most significant byte first, after a header of one or two bytes. */
static uint32_t rule_of_words(struct compiler *compiler, struct cursor words)
{
	uint8_t code[4 * (UINT8_MAX + 1)];
	uint32_t word = cursor_unsigned(&words, 4), routine = word >> 24 & 0x7f;
	size_t size = 0, more = 0, header_size = 1;

	if (!(word & IS_COMPACT)) {
		/* That was a personality routine. GCC's and LLVM's have the same data. */
		word = cursor_unsigned(&words, 4);
		more = word >> 24;
	} else if (routine) {
		words.failed |= routine > 2;
		more = word >> 16 & 0xff;
		header_size = 2;
	}
	for (size_t i = 0; i <= more; i++) {
		if (i)
			word = cursor_unsigned(&words, 4);
		for (int shift = 24; shift >= 0; shift -= 8)
			code[size++] = word >> shift;
	}
	return words.failed
		       ? rule_of_kind(compiler, SP_RULE_UNUSABLE)
		       : rule_of_instructions(compiler, code + header_size, size - header_size);
}

static uint32_t rule_of_entry(struct compiler *compiler, uint64_t address, const uint8_t *bytes)
{
	uint32_t word = word_at(bytes);
	size_t available = sizeof(word);

	if (word == CANNOT_UNWIND)
		return rule_of_kind(compiler, SP_RULE_CANNOT_UNWIND);
	if (!(word & IS_COMPACT))
		bytes = object_bytes_at(compiler->object, relative_address(address, word),
					&available);
	return bytes ? rule_of_words(compiler, (struct cursor){ bytes, bytes + available, false })
		     : rule_of_kind(compiler, SP_RULE_UNUSABLE);
}

row_list rows_from_exidx(struct compiler *compiler, row_list *cannot_unwind)
{
	const struct object *object = compiler->object;
	const GElf_Phdr *index = object_segment(object, PT_ARM_EXIDX);
	row_list rows = { 0 };

	for (uint64_t at = 0; index && at + ENTRY_SIZE <= index->p_filesz; at += ENTRY_SIZE) {
		const uint8_t *entry = object->image + index->p_offset + at;
		uint64_t field = index->p_vaddr + at;
		uint32_t start = relative_address(field, word_at(entry)) & ~SP_ARM_THUMB_BIT;
		size_t size;
		const uint8_t *code = object_bytes_at(object, start, &size);

		if (!code)
			continue;
		if (at + 2 * ENTRY_SIZE <= index->p_filesz) {
			uint32_t end =
				relative_address(field + ENTRY_SIZE, word_at(entry + ENTRY_SIZE)) &
				~SP_ARM_THUMB_BIT;

			if (end < start + size)
				size = end > start ? end - start : 0;
		}

		uint32_t rule = rule_of_entry(compiler, field + 4, entry + 4);
		bool is_cannot_unwind = compiler->rules.items[rule].kind == SP_RULE_CANNOT_UNWIND;

		rows_add(is_cannot_unwind ? cannot_unwind : &rows, code - object->image,
			 code - object->image + size, rule);
	}
	return rows;
}
