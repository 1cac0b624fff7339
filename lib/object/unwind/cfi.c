// SPDX-License-Identifier: GPL-2.0-or-later
/* Has libdw evaluate every row of .eh_frame and .debug_frame. */
#include "lib/object/unwind/compiler.h"

#include <dwarf.h>

#include "lib/object/unwind/fde_list.h"

/*
 * libdw runs an FDE from its start for each row, which takes quadratic time. This bounds the bytes
 * of instructions that it may run for a section; what is left over gets the rule "unusable".
 */
#define BASE_BUDGET (256 << 20)
#define BUDGET_PER_BYTE 256

struct evaluation {
	struct compiler *compiler;
	Dwarf_CFI *cfi;
	Dwarf_Addr bias;
	uint64_t budget;
	row_list rows;
};

/* Returns the address at which the row ends. */
static uint64_t evaluate_row(struct evaluation *evaluation, const struct fde *fde, uint64_t address,
			     uint32_t *rule)
{
	uint64_t cost = cursor_left(&fde->instructions) + fde->cie_size + 1;
	Dwarf_Frame *frame;
	Dwarf_Addr end = 0;

	if (fde->instructions.failed || cost > evaluation->budget ||
	    dwarf_cfi_addrframe(evaluation->cfi, address, &frame)) {
		*rule = rule_of_kind(evaluation->compiler, SP_RULE_UNUSABLE);
		return fde->end;
	}
	evaluation->budget -= cost;
	dwarf_frame_info(frame, NULL, &end, NULL);
	*rule = rule_of_frame(evaluation->compiler, frame);
	free(frame);
	return end > address && end < fde->end ? end : fde->end;
}

static void evaluate_fde(struct evaluation *evaluation, const struct fde *fde)
{
	const struct object *object = evaluation->compiler->object;
	size_t available;
	const uint8_t *code = object_bytes_at(object, fde->start + evaluation->bias, &available);

	if (!code || fde->end - fde->start > available)
		return;

	uint64_t to_offset = (code - object->image) - fde->start;

	for (uint64_t address = fde->start, end; address < fde->end; address = end) {
		uint32_t rule;

		end = evaluate_row(evaluation, fde, address, &rule);

		/* A trampoline is returned to, and so looked up a byte early. Not all CFI allows
		 * for it. */
		bool early = evaluation->compiler->rules.items[rule].kind == SP_RULE_SIGNAL;

		rows_add(&evaluation->rows, address + to_offset - early, end + to_offset, rule);
	}
}

static row_list evaluate_section(struct compiler *compiler, const struct cfi_section *section,
				 Dwarf_CFI *cfi, Dwarf_Addr bias)
{
	if (!cfi || !section->data || !section->data->d_buf)
		return (row_list){ 0 };

	struct evaluation evaluation = {
		.compiler = compiler,
		.cfi = cfi,
		.bias = bias,
		.budget = BASE_BUDGET + BUDGET_PER_BYTE * section->data->d_size,
	};
	fde_list fdes = list_fdes(section);

	vector_each(fde, &fdes)
		evaluate_fde(&evaluation, fde);
	free(fdes.items);
	return evaluation.rows;
}

static Elf_Data *data_at(const struct object *object, uint64_t address)
{
	size_t size;
	const uint8_t *bytes = object_bytes_at(object, address, &size);

	return bytes ? elf_getdata_rawchunk(object->elf, bytes - object->image, size, ELF_T_BYTE)
		     : NULL;
}

/* Without section headers, .eh_frame_hdr says where .eh_frame starts. */
static void find_eh_frame_by_segment(const struct object *object, struct cfi_section *section)
{
	const GElf_Phdr *segment = object_segment(object, PT_GNU_EH_FRAME);

	section->address = segment ? segment->p_vaddr : 0;
	section->data = segment ? data_at(object, section->address) : NULL;
	if (!section->data)
		return;

	const uint8_t *bytes = section->data->d_buf;
	struct cursor cursor = { .next = bytes, .end = bytes + section->data->d_size };
	uint8_t encoding = cursor_unsigned(&cursor, 4) >> 8;

	section->address = read_encoded(section, &cursor, encoding);
	section->data = cursor.failed ? NULL : data_at(object, section->address);
}

row_list rows_from_eh_frame(struct compiler *compiler)
{
	const struct object *object = compiler->object;
	struct cfi_section section = { object->header.e_ident, .is_eh_frame = true };
	GElf_Shdr header;
	Elf_Scn *named = elf_section_named(object->elf, ".eh_frame", &header);

	if (named) {
		section.data = elf_rawdata(named, NULL);
		section.address = header.sh_addr;
	} else {
		find_eh_frame_by_segment(object, &section);
	}

	Dwarf_CFI *cfi = dwarf_getcfi_elf(object->elf);
	row_list rows = evaluate_section(compiler, &section, cfi, 0);

	dwarf_cfi_end(cfi);
	return rows;
}

static Elf_Scn *debug_frame_section(Elf *elf)
{
	Elf_Scn *section = elf_section_named(elf, ".debug_frame", NULL);

	return section ? section : elf_section_named(elf, ".zdebug_frame", NULL);
}

static bool has_debug_frame(struct object *object)
{
	if (debug_frame_section(object->elf))
		return true;

	Elf *debug_file = object_debug_elf(object);

	return debug_file && debug_frame_section(debug_file);
}

row_list rows_from_debug_frame(struct compiler *compiler)
{
	struct object *object = compiler->object;
	Dwarf_Addr bias;
	/*
	 * Opening the DWARF decompresses all of it, which is slow, and few files have the section.
	 */
	Dwarf *dwarf = has_debug_frame(object) ? object_dwarf(object, &bias) : NULL;
	Elf_Scn *named = dwarf ? debug_frame_section(dwarf_getelf(dwarf)) : NULL;

	if (!named)
		return (row_list){ 0 };

	struct cfi_section section = { object->header.e_ident, .data = elf_getdata(named, NULL) };

	return evaluate_section(compiler, &section, dwarf_getcfi(dwarf), bias);
}
