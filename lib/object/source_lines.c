// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Maps addresses to source lines and inlined calls. Units are indexed here because libdw's own
 * lookup needs .debug_aranges, which Clang does not write; functions, so that a lookup does not
 * read its whole unit again.
 */
#include "lib/object/source_lines.h"

#include <dwarf.h>
#include <search.h>
#include <string.h>

#include "lib/object/array.h"
#include "lib/object/internal.h"

#define MAX_NESTING 128

struct code_range {
	Dwarf_Addr low, high;
	Dwarf_Die die;
	size_t unit;
};

typedef VECTOR(struct code_range) range_list;

struct unit {
	bool indexed;
	range_list functions;
};

struct source_index {
	Dwarf_Addr bias;
	range_list unit_ranges;
	VECTOR(struct unit) units;
	void *paths; /* a tsearch() tree of the file names that had to be made absolute */
};

static int compare_ranges(const void *left, const void *right)
{
	const struct code_range *a = left, *b = right;

	return three_way(a->low, b->low);
}

static void add_ranges(range_list *ranges, Dwarf_Die *die, size_t unit)
{
	Dwarf_Addr base, low, high;

	/* The linker moves the code that it discards to address 0. */
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;)
		if (low && low < high)
			array_push(ranges, { low, high, *die, unit });
}

static struct code_range *find_range(const range_list *ranges, Dwarf_Addr address)
{
	size_t count = array_count_up_to(ranges, low, address);

	return count && address < ranges->items[count - 1].high ? &ranges->items[count - 1] : NULL;
}

static struct source_index *index_units(struct object *object)
{
	struct source_index *index = must_alloc(sizeof(*index));
	Dwarf *dwarf = object_dwarf(object, &index->bias);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		add_ranges(&index->unit_ranges, &die, index->units.count);
		array_push(&index->units, { 0 });
	}
	array_sort(&index->unit_ranges, compare_ranges);
	return index;
}

/* Functions also lie in namespaces, in classes and in other functions. */
static void index_functions(range_list *functions, Dwarf_Die *parent, unsigned depth)
{
	Dwarf_Die die;

	if (depth == MAX_NESTING || dwarf_child(parent, &die))
		return;
	do {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_ranges(functions, &die, 0);
		index_functions(functions, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static struct code_range *find_function(struct source_index *index, struct code_range *unit_range,
					Dwarf_Addr address)
{
	struct unit *unit = &index->units.items[unit_range->unit];

	if (!unit->indexed) {
		Dwarf_Die split = { 0 };
		uint8_t type = 0;

		dwarf_cu_info(unit_range->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
		index_functions(&unit->functions,
				type == DW_UT_skeleton && split.cu ? &split : &unit_range->die, 0);
		array_sort(&unit->functions, compare_ranges);
		unit->indexed = true;
	}
	return find_range(&unit->functions, address);
}

static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr address)
{
	if (dwarf_child(scope, scope))
		return false;
	do {
		if (dwarf_tag(scope) != DW_TAG_subprogram && dwarf_haspc(scope, address) > 0)
			return true;
	} while (!dwarf_siblingof(scope, scope));
	return false;
}

/* The function, and then each call that was inlined on the way to `address`. */
static size_t find_calls(const struct code_range *function, Dwarf_Addr address, Dwarf_Die *calls)
{
	Dwarf_Die scope = function->die;
	size_t count = 0;

	calls[count++] = scope;
	while (count < MAX_NESTING && enter_scope(&scope, address))
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			calls[count++] = scope;
	return count;
}

static int compare_paths(const void *left, const void *right)
{
	return strcmp(left, right);
}

static const char *absolute_path(struct source_index *index, Dwarf_Die *unit, const char *file)
{
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (!file || *file == '/' || !directory)
		return file;

	/*
	 * libdw has already put a relative compilation directory before the files that lie in it.
	 */
	size_t length = strlen(directory);

	if (!strncmp(file, directory, length) && file[length] == '/')
		return file;

	char *path = must_printf("%s/%s", directory, file);
	char **kept = tsearch(path, &index->paths, compare_paths);

	if (!kept)
		out_of_memory();
	if (*kept != path)
		free(path);
	return *kept;
}

static const char *function_name(Dwarf_Die *die)
{
	static const int names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
	Dwarf_Attribute attribute;
	const char *name = NULL;

	for (size_t i = 0; i < COUNT_OF(names) && !name; i++)
		name = dwarf_formstring(dwarf_attr_integrate(die, names[i], &attribute));
	return name;
}

static struct source_line place_of_address(Dwarf_Die *unit, Dwarf_Addr address)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, address);
	int line = 0;

	if (!row)
		return (struct source_line){ 0 };
	dwarf_lineno(row, &line);
	return (struct source_line){ .file = dwarf_linesrc(row, NULL, NULL), .line = line };
}

static struct source_line place_of_call(Dwarf_Die *call)
{
	struct source_line place = { 0 };
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Die unit;

	if (!dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &number))
		place.line = number;
	if (!dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &number) &&
	    dwarf_diecu(call, &unit, NULL, NULL) && !dwarf_getsrcfiles(&unit, &files, NULL))
		place.file = dwarf_filesrc(files, number, NULL, NULL);
	return place;
}

size_t object_source_lines(struct object *object, uint64_t address, struct source_line *lines,
			   size_t capacity)
{
	if (!object->source_index)
		object->source_index = index_units(object);

	struct source_index *index = object->source_index;
	Dwarf_Addr pc = address - index->bias;
	struct code_range *unit = find_range(&index->unit_ranges, pc);

	if (!unit || !capacity)
		return 0;

	const struct code_range *function = find_function(index, unit, pc);
	Dwarf_Die calls[MAX_NESTING];
	size_t depth = function ? find_calls(function, pc, calls) : 0;
	size_t count = 1;

	lines[0] = place_of_address(&unit->die, pc);
	if (!depth && !lines[0].file)
		return 0;
	while (depth--) {
		lines[count - 1].function = function_name(&calls[depth]);
		if (!depth || count == capacity)
			break;
		lines[count++] = place_of_call(&calls[depth]);
	}
	for (size_t i = 0; i < count; i++)
		lines[i].file = absolute_path(index, &unit->die, lines[i].file);
	return count;
}

void source_index_free(struct source_index *index)
{
	if (!index)
		return;
	vector_each(unit, &index->units)
		free(unit->functions.items);
	free(index->units.items);
	free(index->unit_ranges.items);
	tdestroy(index->paths, free);
	free(index);
}
