// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules for code that no unwind data covers. The walker may follow the frame pointer only where
 * the code is seen to set one up: elsewhere it would skip callers or invent them.
 */
#include "lib/object/unwind/compiler.h"

#include <string.h>

#include "lib/object/cursor.h"

/* With this many prologues, a gap is a runtime such as V8's, whose handlers share frames. */
#define MANY_PROLOGUES 256
#define LONGEST_ENTRY_CODE 256

/* A function's first byte, or the first byte after one. */
struct boundary {
	uint64_t offset;
	bool is_called;
};

struct survey {
	struct compiler *compiler;
	const row_list *known;
	VECTOR(struct boundary) boundaries; /* those that lie in gaps */
	uint64_t entry_point;		    /* UINT64_MAX if it has none */
	row_list stubs, rows;
};

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return three_way(a->start, b->start);
}

row_list rows_from_plt(struct compiler *compiler)
{
	plt_pieces pieces = decode_plt(compiler->object);
	row_list unsorted = { 0 }, rows = { 0 };
	uint64_t offset;

	vector_each(piece, &pieces) {
		int size = piece->words * compiler->architecture->word_size;

		if (object_address_to_offset(compiler->object, piece->start, &offset))
			array_push(&unsorted, { offset, offset + (piece->end - piece->start),
						rule_of_frame_size(compiler, size) });
	}
	array_sort(&unsorted, compare_rows);
	vector_each(row, &unsorted)
		rows_add(&rows, row->start, row->end, row->rule);
	free(unsorted.items);
	free(pieces.items);
	return rows;
}

static void add_boundary(struct survey *survey, uint64_t address, bool is_called)
{
	uint64_t offset;

	address &= ~survey->compiler->descriptor->mode_bits;
	if (!address || !object_address_to_offset(survey->compiler->object, address, &offset))
		return;

	size_t count = array_count_up_to(survey->known, start, offset);

	if (!count || survey->known->items[count - 1].end <= offset)
		array_push(&survey->boundaries, { offset, is_called });
}

/* Read directly, since libdwfl might first wait for a debuginfod server. */
static void add_symbols(struct survey *survey, Elf *elf, const char *section_name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_data_named(elf, section_name, &header);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		int type = GELF_ST_TYPE(symbol.st_info);

		if (symbol.st_shndx == SHN_UNDEF ||
		    (type != STT_FUNC &&
		     (type != STT_NOTYPE || GELF_ST_BIND(symbol.st_info) != STB_GLOBAL)))
			continue;

		/* The rarely used part of a function is reached by a jump. */
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (name && !strstr(name, ".cold"))
			add_boundary(survey, symbol.st_value, type == STT_FUNC);
		if (symbol.st_size)
			add_boundary(survey, symbol.st_value + symbol.st_size, false);
	}
}

/* The C runtime's start and finish functions have no CFI, and often take the first page fault. */
static void add_initializers(struct survey *survey, int64_t function, int64_t array, int64_t size)
{
	const struct object *object = survey->compiler->object;
	unsigned word_size = survey->compiler->architecture->word_size;
	uint64_t count = object_dynamic_value(object, size) / word_size;
	size_t available;
	const uint8_t *bytes =
		object_bytes_at(object, object_dynamic_value(object, array), &available);

	add_boundary(survey, object_dynamic_value(object, function), true);
	if (!bytes)
		return;
	for (struct cursor cursor = { bytes, bytes + available, false }; count-- && !cursor.failed;)
		add_boundary(survey, cursor_unsigned(&cursor, word_size), true);
}

static int compare_boundaries(const void *left, const void *right)
{
	const struct boundary *a = left, *b = right;

	return a->offset != b->offset ? three_way(a->offset, b->offset)
				      : three_way(a->is_called, b->is_called);
}

/* Older linkers give every library an entry point, at whatever code comes first. */
static bool is_runnable(const struct object *object)
{
	return object->header.e_type == ET_EXEC || object_segment(object, PT_INTERP) ||
	       (!object_dynamic_value(object, DT_NEEDED) && !object_dynamic_value(object, DT_INIT));
}

static void find_boundaries(struct survey *survey)
{
	struct object *object = survey->compiler->object;

	add_symbols(survey, object->elf, ".dynsym");
	add_symbols(survey, object->elf, ".symtab");
	add_symbols(survey, object_debug_elf(object), ".symtab");
	add_initializers(survey, DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
	add_initializers(survey, DT_FINI, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
	if (object->header.e_entry && is_runnable(object) &&
	    object_address_to_offset(
		    object, object->header.e_entry & ~survey->compiler->descriptor->mode_bits,
		    &survey->entry_point))
		add_boundary(survey, object->header.e_entry, false);
	array_sort(&survey->boundaries, compare_boundaries);
}

static size_t find_prologue(const struct compiler *compiler, const uint8_t *code, size_t size)
{
	const struct machine *machine = compiler->descriptor;

	return machine->find_prologue ? machine->find_prologue(compiler, code, size) : size;
}

static void survey_function(struct survey *survey, struct boundary from, uint64_t end)
{
	struct compiler *compiler = survey->compiler;
	const uint8_t *code = compiler->object->image + from.offset;
	size_t size = end - from.offset;

	if (!size)
		return;

	uint64_t linked = from.offset + find_prologue(compiler, code, size);

	if (from.offset == survey->entry_point)
		rows_add(&survey->rows, from.offset,
			 linked - from.offset < LONGEST_ENTRY_CODE
				 ? linked
				 : from.offset + LONGEST_ENTRY_CODE,
			 rule_of_kind(compiler, SP_RULE_ROOT));
	else if (from.is_called && compiler->descriptor->entry_length)
		rows_add(&survey->rows, from.offset,
			 from.offset + compiler->descriptor->entry_length(code, size),
			 rule_of_frame_size(compiler, 0));
	rows_add(&survey->rows, linked, end, rule_of_kind(compiler, SP_RULE_FRAME_POINTER));
}

static bool has_many_prologues(const struct compiler *compiler, uint64_t start, uint64_t end)
{
	for (int i = 0; i < MANY_PROLOGUES && start < end; i++)
		start += find_prologue(compiler, compiler->object->image + start, end - start);
	return start < end;
}

/* `next` is the first boundary that may lie in it. */
static void read_gap(struct survey *survey, struct bare_code code, size_t next)
{
	const struct machine *machine = survey->compiler->descriptor;

	for (; next < survey->boundaries.count; next++) {
		struct boundary boundary = survey->boundaries.items[next];

		if (boundary.offset >= code.end)
			break;
		if (boundary.is_called && boundary.offset != survey->entry_point)
			array_push(&code.functions, boundary.offset);
	}
	if (machine->read_bare_code)
		machine->read_bare_code(survey->compiler, &survey->stubs, &code);
	free(code.functions.items);
}

static void survey_gap(struct survey *survey, uint64_t start, uint64_t end)
{
	struct boundary from = { .offset = start };
	size_t next = start ? array_count_up_to(&survey->boundaries, offset, start - 1) : 0;
	bool is_runtime = has_many_prologues(survey->compiler, start, end);
	uint32_t frame_pointer = rule_of_kind(survey->compiler, SP_RULE_FRAME_POINTER);

	read_gap(survey, (struct bare_code){ .start = start, .end = end }, next);
	while (from.offset < end) {
		struct boundary to = { .offset = end };

		if (next < survey->boundaries.count && survey->boundaries.items[next].offset < end)
			to = survey->boundaries.items[next++];
		if (is_runtime && from.offset != survey->entry_point)
			rows_add(&survey->rows, from.offset, to.offset, frame_pointer);
		else
			survey_function(survey, from, to.offset);
		from = to;
	}
}

static void survey_segment(struct survey *survey, uint64_t start, uint64_t end)
{
	const row_list *known = survey->known;
	size_t next = array_count_up_to(known, start, start);

	if (next && known->items[next - 1].end > start)
		start = known->items[next - 1].end;
	for (; start < end; next++) {
		bool last = next == known->count || known->items[next].start >= end;
		uint64_t gap_end = last ? end : known->items[next].start;

		if (start < gap_end)
			survey_gap(survey, start, gap_end);
		start = last ? end : known->items[next].end;
	}
}

row_list rows_from_bare_code(struct compiler *compiler, const row_list *known)
{
	const struct object *object = compiler->object;
	struct survey survey = { .compiler = compiler, .known = known, .entry_point = UINT64_MAX };
	uint64_t done = 0;

	find_boundaries(&survey);
	for (size_t i = 0; i < object->segment_count; i++) {
		const GElf_Phdr *segment = &object->segments[i];

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) ||
		    segment->p_offset < done)
			continue;
		done = segment->p_offset + segment->p_filesz;
		survey_segment(&survey, segment->p_offset, done);
	}
	free(survey.boundaries.items);
	rows_fill(&survey.stubs, &survey.rows);
	return survey.stubs;
}
