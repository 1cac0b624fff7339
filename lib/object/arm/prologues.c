// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * EHABI's tables do not describe a partly built frame. Where a symbol gives a function's start and
 * instruction set, exact rules are derived from its prologue.
 */
#include "lib/object/arm/arm.h"

#define MAX_INSTRUCTIONS 24

struct function_start {
	uint64_t offset, size;
	bool is_thumb;
};

typedef VECTOR(struct function_start) start_list;

/* What an instruction does to the frame. */
struct effect {
	unsigned length;
	bool ends_search;  /* it calls, leaves, or moves the sp in some other way */
	uint32_t pushed;   /* registers */
	uint32_t reserved; /* bytes */
};

static struct effect narrow_thumb_effect(uint32_t code)
{
	struct effect effect = { .length = 2 };

	if ((code & 0xfe00) == 0xb400)
		effect.pushed = (code & 0xff) | (code & 0x100 ? 1U << SP_ARM_LR : 0);
	else if ((code & 0xff80) == 0xb080)
		effect.reserved = 4 * (code & 0x7f);
	else /* b, bx, blx, pop, add sp, it, or a move to sp or pc */
		effect.ends_search = (code & 0xf800) == 0xe000 || (code & 0xff00) == 0x4700 ||
				     (code & 0xfe00) == 0xbc00 || (code & 0xff80) == 0xb000 ||
				     (code & 0xff00) == 0xbf00 || (code & 0xfd85) == 0x4485;
	return effect;
}

/* Decodes a Thumb modified immediate, of the forms that are a plain or a shifted byte. */
static uint32_t thumb_constant(uint32_t field)
{
	return field < 0x400 ? field & 0xff : ((field & 0x7f) | 0x80) << (32 - (field >> 7));
}

static struct effect thumb_effect(uint32_t word)
{
	uint32_t first = word & 0xffff, second = word >> 16;
	uint32_t field = (first << 1 & 0x800) | (second >> 4 & 0x700) | (second & 0xff);
	bool sets_sp = (second & 0x0f00) == 0x0d00;
	struct effect effect = { .length = 4 };

	if (first < 0xe800)
		return narrow_thumb_effect(first);
	if (first == 0xe92d)
		effect.pushed = second;
	else if (first == 0xf84d && (second & 0xfff) == 0xd04)
		effect.pushed = 1U << (second >> 12);
	else if ((first & 0xffbf) == 0xed2d && (second & 0x0e00) == 0x0a00)
		effect.reserved = 4 * (second & 0xff);
	else if ((first & 0xfbff) == 0xf1ad && sets_sp && second < 0x8000)
		effect.reserved = thumb_constant(field);
	else if ((first & 0xfbff) == 0xf2ad && sets_sp && second < 0x8000)
		effect.reserved = field;
	else /* a branch, anything based on the sp, a table branch, or a load of the pc */
		effect.ends_search = ((first & 0xf800) == 0xf000 && (second & 0x8000)) ||
				     (first & 15) == SP_ARM_SP || (first & 0xfff0) == 0xe8d0 ||
				     second >> 12 == SP_ARM_PC;
	return effect;
}

static struct effect arm_effect(uint32_t code)
{
	struct effect effect = { .length = 4 };
	uint32_t target = code >> 12 & 15;

	if ((code & 0xffff0000) == 0xe92d0000)
		effect.pushed = code & 0xffff;
	else if ((code & 0xffff0fff) == 0xe52d0004)
		effect.pushed = 1U << target;
	else if ((code & 0xffbf0e00) == 0xed2d0a00)
		effect.reserved = 4 * (code & 0xff);
	else if ((code & 0xfffff000) == 0xe24dd000)
		effect.reserved = rotated_constant(code);
	else /* b, bl, anything based on the sp, or a move to sp or pc */
		effect.ends_search = (code & 0xff000000) == 0xea000000 ||
				     (code & 0x0f000000) == 0x0b000000 || code >> 28 == 15 ||
				     (code >> 16 & 15) == SP_ARM_SP || target == SP_ARM_SP ||
				     target == SP_ARM_PC;
	return effect;
}

static void apply(struct frame_layout *layout, struct effect effect)
{
	int growth = (int)effect.reserved + 4 * __builtin_popcount(effect.pushed);
	int offset = -(layout->size += growth);

	for (uint32_t rest = effect.pushed; rest; rest &= rest - 1, offset += 4) {
		int number = __builtin_ctz(rest);

		if (!layout->saved_at[number] && number != SP_ARM_SP && number != SP_ARM_PC)
			layout->saved_at[number] = offset;
	}
}

/* Adds rows up to the last instruction that grows the frame. Returns the layout after it. */
static struct frame_layout read_prologue(struct compiler *compiler, row_list *rows,
					 const struct function_start *start)
{
	const struct object *object = compiler->object;
	struct frame_layout layout = { .base = SP_ARM_SP };
	uint64_t at = start->offset, from = at;

	for (int i = 0; i < MAX_INSTRUCTIONS && at - start->offset < start->size &&
			at + sizeof(uint32_t) <= object->image_size;
	     i++) {
		uint32_t word = word_at(object->image + at);
		struct effect effect = start->is_thumb ? thumb_effect(word) : arm_effect(word);

		if (effect.ends_search || effect.reserved > UINT16_MAX)
			break;
		at += effect.length;
		if (!effect.pushed && !effect.reserved)
			continue;
		rows_add(rows, from, at, rule_of_layout(compiler, layout));
		apply(&layout, effect);
		from = at;
	}
	return layout;
}

static int compare_starts(const void *left, const void *right)
{
	const struct function_start *a = left, *b = right;

	return three_way(a->offset, b->offset);
}

static void add_starts(const struct object *object, Elf *elf, const char *name, start_list *starts)
{
	Elf_Data *data = elf_data_named(elf, name, NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		struct function_start start = { .size = symbol.st_size,
						.is_thumb = symbol.st_value & SP_ARM_THUMB_BIT };

		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
		    object_address_to_offset(object, symbol.st_value - start.is_thumb,
					     &start.offset))
			array_push(starts, start);
	}
}

/* The vDSO has no unwind tables, and its functions change their frames only in the prologue. */
static bool is_vdso(const struct object *object)
{
	return object_has_soname(object, "linux-vdso.so.1");
}

static void read_function(struct compiler *compiler, row_list *rows,
			  const struct function_start *start)
{
	struct frame_layout body = read_prologue(compiler, rows, start);

	body.holds_at_calls_only = true;
	if (body.size)
		rows_add(rows, start->offset, start->offset + start->size,
			 rule_of_layout(compiler, body));
}

row_list rows_from_arm_prologues(struct compiler *compiler, const row_list *described)
{
	struct object *object = compiler->object;
	start_list starts = { 0 };
	row_list rows = { 0 };

	add_starts(object, object->elf, ".dynsym", &starts);
	add_starts(object, object->elf, ".symtab", &starts);
	add_starts(object, object_debug_elf(object), ".symtab", &starts);
	array_sort(&starts, compare_starts);
	vector_each(start, &starts) {
		size_t count = array_count_up_to(described, start, start->offset);
		const struct row *row = count ? &described->items[count - 1] : NULL;

		if (row && row->end > start->offset &&
		    compiler->rules.items[row->rule].holds_at_calls_only)
			read_prologue(compiler, &rows, start);
		else if (!described->count && is_vdso(object))
			read_function(compiler, &rows, start);
	}
	free(starts.items);
	return rows;
}
