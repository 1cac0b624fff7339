// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Evaluates every row of .eh_frame and .debug_frame with libdw.
 *
 * libdw runs an FDE from its start for each row, which is slow. But compilers repeat themselves: a
 * program with a million rows has only some thousands of distinct transitions from one row to the
 * next. So the transitions are cached, and libdw is asked only about new ones.
 */
#include "lib/object/unwind/compiler.h"

#include <dwarf.h>
#include <string.h>

#include "lib/object/unwind/fde_list.h"

/*
 * Limits the bytes of instructions that libdw may run for a section, since its time is quadratic in
 * the length of an FDE. The rows that are left over get SP_RULE_UNUSABLE.
 */
#define BASE_BUDGET (256 << 20)
#define BUDGET_PER_BYTE 256

#define SECTION_BYTES_PER_CACHE_ENTRY 64
#define MIN_CACHE_SIZE 256
#define MAX_CACHE_SIZE 65536

/* A state of the CFI machine is identified by the number of its rule, or is one of these. */
#define INITIAL_STATE SP_UNWIND_MAX_RULES
#define UNKNOWN_STATE (SP_UNWIND_MAX_RULES + 1)

/* Under this CIE, these instructions lead from the state `from` to the rule `to`. */
struct transition {
	uint64_t cie;
	const uint8_t *instructions;
	size_t size;
	uint32_t from, to;
};

struct evaluation {
	struct compiler *compiler;
	const struct cfi_section *section;
	Dwarf_CFI *cfi;
	Dwarf_Addr bias;
	uint64_t budget;
	struct transition *cache; /* direct-mapped */
	size_t cache_size;	  /* a power of 2 */
	row_list rows;
};

static uint32_t ask_libdw(struct evaluation *evaluation, const struct fde *fde, uint64_t address)
{
	uint64_t cost = cursor_left(&fde->instructions) + fde->cie_size + 1;
	Dwarf_Frame *frame;
	uint32_t rule;

	if (fde->instructions.failed || cost > evaluation->budget ||
	    dwarf_cfi_addrframe(evaluation->cfi, address, &frame))
		return rule_of_kind(evaluation->compiler, SP_RULE_UNUSABLE);
	evaluation->budget -= cost;
	rule = rule_of_frame(evaluation->compiler, frame);
	free(frame);
	return rule;
}

static struct transition *cache_entry(const struct evaluation *evaluation,
				      const struct transition *key)
{
	uint64_t hash = key->cie << 20 | key->from;

	for (size_t i = 0; i < key->size; i++)
		hash = hash * 65599 + key->instructions[i];
	return &evaluation->cache[hash * 0x9e3779b97f4a7c15 >> 32 & (evaluation->cache_size - 1)];
}

/* The rule of the row at `address`, to which the transition leads. */
static uint32_t follow_transition(struct evaluation *evaluation, const struct fde *fde,
				  uint64_t address, const struct transition *key)
{
	if (key->from == UNKNOWN_STATE)
		return ask_libdw(evaluation, fde, address);

	struct transition *entry = cache_entry(evaluation, key);

	if (!entry->instructions || entry->cie != key->cie || entry->from != key->from ||
	    entry->size != key->size ||
	    memcmp(entry->instructions, key->instructions, key->size) != 0) {
		*entry = *key;
		entry->to = ask_libdw(evaluation, fde, address);
	}
	return entry->to;
}

/* Two kinds of rule do not record the CFA and the registers, and so identify no state. */
static uint32_t state_of_rule(const struct compiler *compiler, uint32_t rule)
{
	enum sp_unwind_rule_kind kind = compiler->rules.items[rule].kind;

	return kind == SP_RULE_UNUSABLE || kind == SP_RULE_OUTERMOST ? UNKNOWN_STATE : rule;
}

struct remembered_states {
	uint32_t states[CFI_MAX_REMEMBERED];
	size_t count;
};

/* Reads the instructions of the row at `address` into *transition. Returns the row's end. */
static uint64_t read_row(const struct evaluation *evaluation, const struct fde *fde,
			 struct cursor *cursor, uint64_t address, struct transition *transition,
			 struct remembered_states *remembered)
{
	uint64_t end = address;

	transition->instructions = cursor->next;
	transition->size = 0;
	while (cursor_left(cursor) && !cursor->failed) {
		unsigned opcode = read_cfi_instruction(evaluation->section, fde, cursor, &end);

		if (end > address)
			return end < fde->end ? end : fde->end;
		if (opcode == DW_CFA_remember_state && remembered->count < CFI_MAX_REMEMBERED) {
			remembered->states[remembered->count++] =
				transition->size ? UNKNOWN_STATE : transition->from;
		} else if (opcode == DW_CFA_restore_state) {
			transition->from = remembered->count
						   ? remembered->states[--remembered->count]
						   : UNKNOWN_STATE;
			transition->instructions = cursor->next;
		}
		transition->size = cursor->next - transition->instructions;
	}
	return fde->end;
}

/* Where FDEs overlap, libdw may answer from another one, so `is_cacheable` is false. */
static void evaluate_fde(struct evaluation *evaluation, const struct fde *fde, bool is_cacheable)
{
	const struct compiler *compiler = evaluation->compiler;
	struct transition transition = { .cie = fde->cie, .from = INITIAL_STATE };
	struct cursor cursor = fde->instructions;
	struct remembered_states remembered;
	size_t available;
	const uint8_t *code =
		object_bytes_at(compiler->object, fde->start + evaluation->bias, &available);

	if (!code || fde->end - fde->start > available)
		return;

	uint64_t to_offset = (code - compiler->object->image) - fde->start;

	if (evaluation->section->is_eh_frame && is_cacheable && fde->end + to_offset <= UINT32_MAX)
		array_push(&evaluation->compiler->functions,
			   { fde->start + to_offset, fde->end + to_offset, 0 });
	remembered.count = 0;
	for (uint64_t address = fde->start, end; address < fde->end; address = end) {
		end = read_row(evaluation, fde, &cursor, address, &transition, &remembered);
		if (!is_cacheable || cursor.failed)
			transition.from = UNKNOWN_STATE;

		uint32_t rule = follow_transition(evaluation, fde, address, &transition);
		/*
		 * A signal trampoline is looked up as a return address, one byte early. Not all CFI
		 * covers that byte.
		 */
		bool early = compiler->rules.items[rule].kind == SP_RULE_SIGNAL;

		rows_add(&evaluation->rows, address + to_offset - early, end + to_offset, rule);
		transition.from = state_of_rule(compiler, rule);
	}
}

static row_list evaluate_section(struct compiler *compiler, const struct cfi_section *section,
				 Dwarf_CFI *cfi, Dwarf_Addr bias)
{
	if (!cfi || !section->data || !section->data->d_buf)
		return (row_list){ 0 };

	struct evaluation evaluation = {
		.compiler = compiler,
		.section = section,
		.cfi = cfi,
		.bias = bias,
		.budget = BASE_BUDGET + BUDGET_PER_BYTE * section->data->d_size,
		.cache_size = MIN_CACHE_SIZE,
	};
	fde_list fdes = list_fdes(section);
	uint64_t covered = 0;

	while (evaluation.cache_size < MAX_CACHE_SIZE &&
	       evaluation.cache_size < section->data->d_size / SECTION_BYTES_PER_CACHE_ENTRY)
		evaluation.cache_size *= 2;
	evaluation.cache = must_alloc(evaluation.cache_size * sizeof(*evaluation.cache));
	for (size_t i = 0; i < fdes.count; i++) {
		const struct fde *fde = &fdes.items[i];
		bool overlaps =
			fde->start < covered || (i + 1 < fdes.count && fde[1].start < fde->end);

		evaluate_fde(&evaluation, fde, !overlaps);
		covered = covered > fde->end ? covered : fde->end;
	}
	free(evaluation.cache);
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
