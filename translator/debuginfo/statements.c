// SPDX-License-Identifier: GPL-2.0-or-later
/* What the line table says: where statements start and where prologues end. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/text.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/sources.h"

struct row {
	uint64_t address;
	int line;
	const char *file;
	bool ends_prologue;
};

typedef VECTOR(struct row) row_list;

static uint64_t row_address(Dwarf_Lines *lines, size_t index)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(lines, index), &address);
	return address;
}

static void add_rows(Dwarf_Lines *lines, size_t count, uint64_t start, uint64_t end, row_list *rows)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (row_address(lines, middle) < start)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < count && row_address(lines, low) < end; low++) {
		Dwarf_Line *line = dwarf_onesrcline(lines, low);
		struct row row = { row_address(lines, low),
				   .file = dwarf_linesrc(line, NULL, NULL) };
		bool is_statement = false, is_end = false;

		dwarf_lineno(line, &row.line);
		dwarf_lineprologueend(line, &row.ends_prologue);
		dwarf_linebeginstatement(line, &is_statement);
		dwarf_lineendsequence(line, &is_end);
		if (is_statement && !is_end && row.line && row.file)
			vector_push(rows, row);
	}
}

/* The rows that start statements in the code of `die`, with those of its first range first. */
static row_list rows_of(Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;
	row_list rows = { 0 };
	Dwarf_Lines *lines;
	Dwarf_Die unit;
	size_t count;

	if (!dwarf_diecu(die, &unit, NULL, NULL) || dwarf_getsrclines(&unit, &lines, &count))
		return rows;
	/* An empty range marks where an inlined function starts, if nothing of it is there. */
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
		add_rows(lines, count, start, end + (start == end), &rows);
	return rows;
}

/* Whether an inlined function is defined inside its caller, so that its lines lie among those. */
static bool is_nested(Dwarf_Die *inlined, int call_line)
{
	const char *name = dwarf_diename(inlined);

	return !name || starts_with(name, "operator()") || starts_with(name, "{closure") ||
	       die_declared_line(inlined) <= call_line;
}

/*
 * The first line after `function` starts that belongs to another function inlined into it.
 * `call_line` is the line of `function` that `parent` was inlined at, or 0.
 */
static int first_foreign_line(const struct code_place *function, Dwarf_Die *parent, int call_line,
			      int depth)
{
	int first = INT_MAX;

	die_each_child(child, parent) {
		int tag = dwarf_tag(child), line;

		if (depth > DIE_DEPTH_LIMIT ||
		    (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block))
			continue;

		int called_at = call_line ?: (int)die_number(child, DW_AT_call_line, 0);

		line = die_declared_line(child);
		if (tag == DW_TAG_inlined_subroutine && line > function->line && line < first &&
		    !is_nested(child, called_at) &&
		    !strcmp(die_declared_file(child) ?: "", function->file))
			first = line;
		line = first_foreign_line(function, child, called_at, depth + 1);
		if (line < first)
			first = line;
	}
	return first;
}

static int compare_statements(const void *left, const void *right)
{
	return ((const struct statement *)left)->line - ((const struct statement *)right)->line;
}

static bool has_line(const statement_list *statements, int line)
{
	vector_each(statement, statements)
		if (statement->line == line)
			return true;
	return false;
}

statement_list statements_of(const struct code_place *function)
{
	statement_list statements = { 0 };
	const char *own_file = NULL;
	row_list rows;
	int limit;

	if (!function->file)
		return statements;
	rows = rows_of(function->die);
	limit = first_foreign_line(function, function->die, 0, 0);
	vector_each(row, &rows) {
		if (row->line < function->line || row->line >= limit)
			continue;
		if (row->file != own_file &&
		    !strcmp(die_source_path(function->die, row->file), function->file))
			own_file = row->file;
		if (row->file == own_file && !has_line(&statements, row->line))
			vector_push(&statements, (struct statement){ row->line, row->address });
	}
	if (statements.count)
		qsort(statements.items, statements.count, sizeof(*statements.items),
		      compare_statements);
	return statements;
}

static void add_statement(const struct code_place *function, const struct statement *statement,
			  code_list *places)
{
	struct code_place *place = place_within(function, statement->address);

	place->line = statement->line;
	vector_push(places, place);
}

static void add_range(const struct code_place *function, const statement_list *statements,
		      struct line_range range, bool nearest, code_list *places)
{
	const struct statement *closest = NULL;
	size_t before = places->count;

	vector_each(statement, statements) {
		if (statement->line >= range.first && statement->line <= range.last)
			add_statement(function, statement, places);
		if (!closest ||
		    abs(statement->line - range.first) <= abs(closest->line - range.first))
			closest = statement;
	}
	if (nearest && closest && places->count == before && range.last >= function->line &&
	    range.first <= statements->items[statements->count - 1].line)
		add_statement(function, closest, places);
}

/* For a line that lies in none of the functions: the closest statement of any of them. */
static void add_closest(const code_list *functions, const struct code_pattern *pattern,
			struct line_range range, code_list *places)
{
	code_list closest = { 0 };
	int least = INT_MAX;

	vector_each(function, functions) {
		statement_list statements = statements_of(*function);
		int line = pattern_lines_in(pattern, range, *function).first;

		vector_each(statement, &statements) {
			int distance = abs(statement->line - line);

			if (distance < least) {
				least = distance;
				closest.count = 0;
			}
			if (distance == least)
				add_statement(*function, statement, &closest);
		}
	}
	places_append_distinct(places, &closest);
}

struct error *code_find_statements(struct debuginfo *info, const struct code_pattern *pattern,
				   bool nearest, code_list *found)
{
	struct error *error = debuginfo_require_dwarf(info, "finding statements");
	code_list functions, places = { 0 };

	if (error)
		return error;
	if (!pattern->lines.count)
		return code_find_functions(info, pattern, CODE_ANY, found);
	functions = places_of_functions(info, pattern, CODE_ANY);
	vector_each(function, &functions) {
		statement_list statements = statements_of(*function);

		vector_each(range, &pattern->lines)
			add_range(*function, &statements,
				  pattern_lines_in(pattern, *range, *function), nearest, &places);
	}
	if (nearest && !places.count)
		vector_each(range, &pattern->lines)
			add_closest(&functions, pattern, *range, &places);
	places_append_distinct(found, &places);
	return NULL;
}

static void narrow_to_inlined(Dwarf_Die *parent, uint64_t address, Dwarf_Die *function, int depth)
{
	die_each_child(child, parent) {
		if (depth > DIE_DEPTH_LIMIT || dwarf_haspc(child, address) <= 0)
			continue;
		if (dwarf_tag(child) == DW_TAG_inlined_subroutine)
			*function = *child;
		narrow_to_inlined(child, address, function, depth + 1);
		return;
	}
}

struct code_place *code_place_at(struct debuginfo *info, uint64_t address)
{
	struct code_place *function;
	Dwarf_Die outermost, innermost;

	if (!die_function_at(info, address, &outermost))
		return NULL;
	innermost = outermost;
	narrow_to_inlined(&outermost, address, &innermost, 0);
	function = place_of_die(info, &innermost);
	return function ? place_within(function, address) : NULL;
}

struct code_place *statement_at(struct debuginfo *info, uint64_t address)
{
	struct code_place *place = NULL;
	Dwarf_Die outermost;
	row_list rows;

	if (!die_function_at(info, address, &outermost))
		return NULL;
	rows = rows_of(&outermost);
	vector_each(row, &rows) {
		if (row->address != address || !(place = code_place_at(info, address)))
			continue;
		place->file = die_source_path(&outermost, row->file);
		place->line = row->line;
	}
	return place;
}

bool has_lines_at(struct debuginfo *info, uint64_t address)
{
	Dwarf_Die function;

	return die_function_at(info, address, &function) && rows_of(&function).count;
}

void place_set_source_from_lines(struct code_place *function)
{
	row_list rows = rows_of(function->die);
	const struct row *first = NULL;

	vector_each(row, &rows)
		if (row->address == function->address && (!first || row->line < first->line))
			first = row;
	if (!first)
		return;
	function->file = die_source_path(function->die, first->file);
	function->line = first->line;
}

/* clang marks it. With gcc it is where the second statement starts. */
uint64_t prologue_end(const struct code_place *function)
{
	row_list rows = rows_of(function->die);

	vector_each(row, &rows)
		if (row->ends_prologue)
			return row->address;
	vector_each(row, &rows)
		if (row->address > function->address)
			return row->address;
	return function->address;
}
