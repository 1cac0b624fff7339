// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules for the code that no unwind data covers. They are derived from the instructions where that
 * is possible. Otherwise the walker may follow the frame pointer, but only where the code is seen
 * to set one up: elsewhere it would skip callers or invent them.
 */
#include "lib/object/unwind/compiler.h"

#include <string.h>

#include "lib/object/go.h"

#define MANY_PROLOGUES 256
#define LINK_SIZE 4 /* at most, of the instruction that sets up a frame pointer */
#define MAX_ENTRY_CODE 256

struct gap_scan {
	struct compiler *compiler;
	struct uncovered_code code;
	row_list fallback;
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

static void add_gap(struct gap_scan *scan, uint64_t start, uint64_t end)
{
	const struct compiler *compiler = scan->compiler;
	uint64_t at = start;

	while (at < end && strchr(compiler->descriptor->padding_bytes, compiler->object->image[at]))
		at++;
	if (at < end)
		rows_add(&scan->code.gaps, start, end, 0);
}

/* Calls `add` for each part of the range that the rows do not cover. */
static void each_gap(struct gap_scan *scan, const row_list *rows, uint64_t start, uint64_t end,
		     void (*add)(struct gap_scan *scan, uint64_t start, uint64_t end))
{
	size_t next = array_count_up_to(rows, start, start);

	if (next && rows->items[next - 1].end > start)
		start = rows->items[next - 1].end;
	for (; start < end; next++) {
		bool last = next == rows->count || rows->items[next].start >= end;
		uint64_t gap_end = last ? end : rows->items[next].start;

		if (start < gap_end)
			add(scan, start, gap_end);
		start = last ? end : rows->items[next].end;
	}
}

/* An executable segment may also hold read-only data, so sections are preferred. */
static void find_gaps(struct gap_scan *scan)
{
	const struct object *object = scan->compiler->object;
	uint64_t done = 0, start;
	GElf_Shdr header;
	size_t available;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
		    !object_bytes_at(object, header.sh_addr, &available) ||
		    header.sh_size > available ||
		    !object_address_to_offset(object, header.sh_addr, &start) || start < done)
			continue;
		done = start + header.sh_size;
		each_gap(scan, scan->code.known, start, done, add_gap);
	}
	for (size_t i = done ? object->segment_count : 0; i < object->segment_count; i++) {
		const GElf_Phdr *segment = &object->segments[i];

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) ||
		    segment->p_offset < done)
			continue;
		done = segment->p_offset + segment->p_filesz;
		each_gap(scan, scan->code.known, segment->p_offset, done, add_gap);
	}
}

static bool is_in_gap(const struct gap_scan *scan, uint64_t address, uint64_t *offset)
{
	address &= ~scan->compiler->descriptor->mode_bits;
	return address && object_address_to_offset(scan->compiler->object, address, offset) &&
	       rows_find(&scan->code.gaps, *offset);
}

static void add_boundary(struct gap_scan *scan, uint64_t address, bool is_function)
{
	uint64_t offset;

	if (is_in_gap(scan, address, &offset))
		array_push(&scan->code.boundaries, { offset, is_function });
}

/* Reads the section directly, since libdwfl might first wait for a debuginfod server. */
static void add_symbols(struct gap_scan *scan, Elf *elf, const char *section_name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_data_named(elf, section_name, &header);
	GElf_Sym symbol;
	uint64_t offset;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		int type = GELF_ST_TYPE(symbol.st_info);

		if (symbol.st_shndx == SHN_UNDEF ||
		    (type != STT_FUNC &&
		     (type != STT_NOTYPE || GELF_ST_BIND(symbol.st_info) != STB_GLOBAL)))
			continue;

		const char *name = is_in_gap(scan, symbol.st_value, &offset)
					   ? elf_strptr(elf, header.sh_link, symbol.st_name)
					   : NULL;

		/* The cold part of a function is reached by a jump, with the frame in place. */
		if (name)
			add_boundary(scan, symbol.st_value,
				     type == STT_FUNC && !strstr(name, ".cold"));
		if (symbol.st_size)
			add_boundary(scan, symbol.st_value + symbol.st_size, false);
	}
}

/* Go's table names its functions even in a stripped file. */
static void add_go_functions(struct gap_scan *scan)
{
	struct go_table table = go_table_open(scan->compiler->object);
	struct go_function function;

	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function))
			add_boundary(scan, function.start, true);
}

/* The C runtime's initializers and finalizers have no CFI, and often take the first page fault. */
static void add_initializers(struct gap_scan *scan, int64_t function, int64_t array, int64_t size)
{
	const struct object *object = scan->compiler->object;
	unsigned word_size = scan->compiler->architecture->word_size;
	uint64_t count = object_dynamic_value(object, size) / word_size;
	size_t available;
	const uint8_t *bytes =
		object_bytes_at(object, object_dynamic_value(object, array), &available);

	add_boundary(scan, object_dynamic_value(object, function), true);
	if (!bytes)
		return;
	for (struct cursor cursor = { bytes, bytes + available, false }; count-- && !cursor.failed;)
		add_boundary(scan, cursor_unsigned(&cursor, word_size), true);
}

static int compare_boundaries(const void *left, const void *right)
{
	const struct boundary *a = left, *b = right;

	return a->offset != b->offset ? three_way(a->offset, b->offset)
				      : three_way(a->is_function, b->is_function);
}

/* Whether the entry point is where a process starts: that of a program or a dynamic linker. */
static bool is_runnable(const struct object *object)
{
	bool has_needs = object_dynamic_value(object, DT_NEEDED);
	GElf_Shdr text;

	if (object->header.e_type == ET_EXEC)
		return true;
	/* A library that can be run, as libc.so.6 can, has an ordinary function there. */
	if (object_segment(object, PT_INTERP))
		return !has_needs || !object_dynamic_value(object, DT_SONAME);
	if (has_needs)
		return false;
	if (object_dynamic_value(object, DT_FLAGS_1) & DF_1_PIE ||
	    object_has_soname(object, "ld-*"))
		return true;
	/* Older linkers give every library an entry point, at whatever code comes first. */
	return elf_section_named(object->elf, ".text", &text) &&
	       text.sh_addr != object->header.e_entry;
}

static void find_boundaries(struct gap_scan *scan)
{
	struct object *object = scan->compiler->object;

	add_symbols(scan, object->elf, ".dynsym");
	add_symbols(scan, object->elf, ".symtab");
	add_symbols(scan, object_debug_elf(object), ".symtab");
	add_go_functions(scan);
	add_initializers(scan, DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
	add_initializers(scan, DT_FINI, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
	if (is_runnable(object) && is_in_gap(scan, object->header.e_entry, &scan->code.entry_point))
		add_boundary(scan, object->header.e_entry, true);
	else
		scan->code.entry_point = UINT64_MAX;
	array_sort(&scan->code.boundaries, compare_boundaries);
}

/* The offset at which the code first sets up a frame pointer, or `end`. */
static uint64_t find_prologue(const struct compiler *compiler, uint64_t start, uint64_t end)
{
	const struct machine *machine = compiler->descriptor;

	if (!machine->find_prologue)
		return end;
	return start +
	       machine->find_prologue(compiler, compiler->object->image + start, end - start);
}

/*
 * Recognises the precompiled code of a JIT runtime such as V8: a gap with many prologues, in a file
 * that otherwise has unwind data. Its handlers share frames, and do not follow the C ABI.
 */
static bool is_jit_runtime(const struct compiler *compiler, const struct row *gap,
			   uint64_t described)
{
	uint64_t at = gap->start;

	if (gap->end - gap->start > described)
		return false;
	for (int i = 0; i < MANY_PROLOGUES && at < gap->end; i++)
		at = find_prologue(compiler, at, gap->end) + LINK_SIZE;
	return at < gap->end;
}

/* Removes such gaps from the list, and returns their rows. */
static row_list take_jit_runtimes(struct gap_scan *scan, uint64_t described)
{
	row_list *gaps = &scan->code.gaps, rows = { 0 };
	size_t kept = 0;

	vector_each(gap, gaps) {
		if ((scan->code.entry_point < gap->start || scan->code.entry_point >= gap->end) &&
		    is_jit_runtime(scan->compiler, gap, described))
			rows_add(&rows, gap->start, gap->end,
				 rule_of_kind(scan->compiler, SP_RULE_FRAME_POINTER));
		else
			gaps->items[kept++] = *gap;
	}
	gaps->count = kept;
	return rows;
}

/* From each prologue to the next boundary, the frame pointer is presumed valid. */
static void add_frame_pointer_rows(struct gap_scan *scan, uint64_t start, uint64_t end)
{
	struct compiler *compiler = scan->compiler;
	const boundary_list *boundaries = &scan->code.boundaries;

	for (uint64_t to; start < end; start = to) {
		size_t next = array_count_up_to(boundaries, offset, start);

		to = next < boundaries->count && boundaries->items[next].offset < end
			     ? boundaries->items[next].offset
			     : end;

		uint64_t linked = find_prologue(compiler, start, to);

		if (start == scan->code.entry_point)
			rows_add(&scan->fallback, start,
				 linked - start < MAX_ENTRY_CODE ? linked : start + MAX_ENTRY_CODE,
				 rule_of_kind(compiler, SP_RULE_OUTERMOST));
		rows_add(&scan->fallback, linked, to,
			 rule_of_kind(compiler, SP_RULE_FRAME_POINTER));
	}
}

row_list rows_from_gaps(struct compiler *compiler, const row_list *known, uint64_t described)
{
	const struct machine *machine = compiler->descriptor;
	struct gap_scan scan = { .compiler = compiler, .code.known = known };
	row_list rows = { 0 }, none = { 0 };

	find_gaps(&scan);
	find_boundaries(&scan);
	if (machine->runtime_rows)
		rows = machine->runtime_rows(compiler, &scan.code);
	rows_fill(&rows, take_jit_runtimes(&scan, described));
	if (machine->derive_rows && scan.code.gaps.count)
		rows_fill(&rows, machine->derive_rows(compiler, &scan.code));
	/* Once all of a function's paths are known, its prologue says nothing about other code. */
	vector_each(gap, &scan.code.gaps)
		each_gap(&scan, machine->derives_all_paths ? &rows : &none, gap->start, gap->end,
			 add_frame_pointer_rows);
	rows_fill(&rows, scan.fallback);
	free(scan.code.gaps.items);
	free(scan.code.boundaries.items);
	return rows;
}
