// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lists FDEs, and screens their instructions: libdw allocates whatever a register number or a run
 * of DW_CFA_remember_state asks for, so a few bytes of a hostile file could cost gigabytes.
 */
#include "lib/object/unwind/fde_list.h"

#include <dwarf.h>
#include <string.h>

#define MAX_REGISTER 255

struct cie {
	uint64_t offset;
	uint64_t code_alignment;
	unsigned encoding;
	bool has_augmentation_data;
	bool is_safe;
	size_t size;
};

typedef VECTOR(struct cie) cie_list;

/* Operands: a register, a number, a block, an address, or an advance of that many bytes. */
static const char *const operand_shapes[DW_CFA_advance_loc] = {
	[DW_CFA_nop] = "",
	[DW_CFA_set_loc] = "a",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rr",
	[DW_CFA_remember_state] = "",
	[DW_CFA_restore_state] = "",
	[DW_CFA_def_cfa] = "rn",
	[DW_CFA_def_cfa_register] = "r",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_expression] = "rb",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "rn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "rb",
	[DW_CFA_AARCH64_negate_ra_state] = "", /* the walker strips every return address */
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

static unsigned address_size(const struct cfi_section *section)
{
	return section->identification[EI_CLASS] == ELFCLASS32 ? 4 : 8;
}

uint64_t read_encoded(const struct cfi_section *section, struct cursor *cursor, unsigned encoding)
{
	uint64_t offset = section->address + (cursor->next - (const uint8_t *)section->data->d_buf);
	bool is_signed = encoding & DW_EH_PE_signed;
	unsigned format = encoding & 7;
	uint64_t value = 0;

	if (format == DW_EH_PE_uleb128) {
		value = cursor_leb128(cursor, is_signed);
	} else if (format <= DW_EH_PE_udata8) {
		unsigned size = format ? 1U << (format - 1) : address_size(section);
		uint64_t sign = is_signed ? 1ULL << (size * 8 - 1) : 0;

		value = (cursor_unsigned(cursor, size) ^ sign) - sign;
	} else {
		cursor->failed = true;
	}
	if ((encoding & 0x70) == DW_EH_PE_pcrel)
		value += offset;
	else if (encoding & 0x70)
		cursor->failed = true;
	return address_size(section) == 4 ? (uint32_t)value : value;
}

unsigned read_cfi_instruction(const struct cfi_section *section, const struct fde *fde,
			      struct cursor *cursor, uint64_t *address)
{
	unsigned opcode = cursor_unsigned(cursor, 1);

	/* These have their first operand in the low six bits. */
	if (opcode >= DW_CFA_advance_loc) {
		if ((opcode & 0xc0) == DW_CFA_advance_loc)
			*address += (opcode & 0x3f) * fde->code_alignment;
		else if ((opcode & 0xc0) == DW_CFA_offset)
			cursor_leb128(cursor, false);
		return opcode & 0xc0;
	}
	cursor->failed |= !operand_shapes[opcode];
	for (const char *shape = operand_shapes[opcode]; shape && *shape; shape++) {
		if (*shape == 'r')
			cursor->failed |= cursor_leb128(cursor, false) > MAX_REGISTER;
		else if (*shape == 'n')
			cursor_leb128(cursor, false);
		else if (*shape == 'b')
			cursor_skip(cursor, cursor_leb128(cursor, false));
		else if (*shape == 'a')
			*address = read_encoded(section, cursor, fde->encoding);
		else
			*address += cursor_unsigned(cursor, *shape - '0') * fde->code_alignment;
	}
	return opcode;
}

static bool are_safe(const struct cfi_section *section, const struct cie *cie, struct cursor cursor)
{
	const struct fde fde = { .encoding = cie->encoding };
	uint64_t address = 0;
	int remembered = 0;

	while (cursor_left(&cursor) && !cursor.failed) {
		unsigned opcode = read_cfi_instruction(section, &fde, &cursor, &address);

		remembered += (opcode == DW_CFA_remember_state) - (opcode == DW_CFA_restore_state);
		if (remembered > CFI_MAX_REMEMBERED)
			return false;
	}
	return !cursor.failed;
}

static void add_cie(const struct cfi_section *section, cie_list *cies, uint64_t offset,
		    const Dwarf_CIE *source)
{
	struct cursor instructions = { .next = source->initial_instructions,
				       .end = source->initial_instructions_end };
	struct cie cie = { .offset = offset,
			   .has_augmentation_data = *source->augmentation == 'z' };
	struct cursor data = { 0 };

	if (cie.has_augmentation_data) {
		data.next = source->augmentation_data;
		data.end = data.next + source->augmentation_data_size;
	}
	for (const char *letter = source->augmentation; *letter && data.next; letter++) {
		if (*letter == 'R')
			cie.encoding = cursor_unsigned(&data, 1);
		else if (*letter == 'L')
			cursor_skip(&data, 1);
		else if (*letter == 'P')
			read_encoded(section, &data, cursor_unsigned(&data, 1) & 0x0f);
	}
	if (data.failed || instructions.next > instructions.end)
		return;
	cie.code_alignment = source->code_alignment_factor;
	cie.size = cursor_left(&instructions);
	cie.is_safe = are_safe(section, &cie, instructions);
	array_push(cies, cie);
}

/* On entry, `instructions` spans the entire FDE. False if it describes no code. */
static bool decode_fde(const struct cfi_section *section, const cie_list *cies, struct fde *fde)
{
	size_t count = array_count_up_to(cies, offset, fde->cie);
	const struct cie *cie = count ? &cies->items[count - 1] : NULL;
	struct cursor *cursor = &fde->instructions;

	if (!cie || cie->offset != fde->cie || cursor->next > cursor->end)
		return false;
	fde->start = read_encoded(section, cursor, cie->encoding);
	fde->end = fde->start + read_encoded(section, cursor, cie->encoding & 0x0f);
	if (cursor->failed || !fde->start || fde->end <= fde->start)
		return false;
	if (cie->has_augmentation_data)
		cursor_skip(cursor, cursor_leb128(cursor, false));
	fde->cie_size = cie->size;
	fde->code_alignment = cie->code_alignment;
	fde->encoding = cie->encoding;
	cursor->failed = !cie->is_safe || !are_safe(section, cie, *cursor);
	return true;
}

static int compare_fdes(const void *left, const void *right)
{
	const struct fde *a = left, *b = right;

	return three_way(a->start, b->start);
}

fde_list list_fdes(const struct cfi_section *section)
{
	cie_list cies = { 0 };
	fde_list fdes = { 0 };
	size_t kept = 0;

	for (Dwarf_Off offset = 0, next = 0;; offset = next) {
		Dwarf_CFI_Entry entry;
		int status = dwarf_next_cfi(section->identification, section->data,
					    section->is_eh_frame, offset, &next, &entry);

		if (status > 0 || next <= offset)
			break;
		if (status)
			continue;
		if (dwarf_cfi_cie_p(&entry))
			add_cie(section, &cies, offset, &entry.cie);
		else
			array_push(&fdes,
				   { .cie = entry.fde.CIE_pointer,
				     .instructions = { entry.fde.start, entry.fde.end, false } });
	}
	vector_each(fde, &fdes)
		if (decode_fde(section, &cies, fde))
			fdes.items[kept++] = *fde;
	fdes.count = kept;
	free(cies.items);
	array_sort(&fdes, compare_fdes);
	return fdes;
}
