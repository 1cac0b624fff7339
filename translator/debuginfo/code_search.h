/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the searches of code.h share. */
#ifndef SPILE_DEBUGINFO_CODE_SEARCH_H
#define SPILE_DEBUGINFO_CODE_SEARCH_H

#include "translator/debuginfo/code.h"
#include "translator/debuginfo/die.h"
#include "translator/debuginfo/symbols.h"

/* The entry of a function or an inlined instance. NULL if its code was discarded. */
struct code_place *place_of_die(struct debuginfo *info, Dwarf_Die *die);

struct code_place *place_of_symbol(struct debuginfo *info, const struct symbol *symbol);

/* A copy of `function` that stands at another address in it. */
struct code_place *place_within(const struct code_place *function, uint64_t address);

/* Appends each of `places` whose address no earlier one of them has. */
void places_append_distinct(code_list *found, const code_list *places);

/* The functions that match the pattern's name and file, whatever its lines are. */
code_list places_of_functions(struct debuginfo *info, const struct code_pattern *pattern,
			      enum code_instances instances);

/* What an indirect function may resolve to, each under its name. Empty if that cannot be told. */
symbol_list versions_of_indirect(struct debuginfo *info, const struct symbol *resolver);

/* The first place of each line of `function` that has code, in order of line. */
struct statement {
	int line;
	uint64_t address;
};

typedef VECTOR(struct statement) statement_list;

statement_list statements_of(const struct code_place *function);

/* Sets the file and line of a function that DWARF gives none, from the line table. */
void place_set_source_from_lines(struct code_place *function);

/* Where the line table puts the end of the prologue, or else the function's own address. */
uint64_t prologue_end(const struct code_place *function);
/* Whether it has variables, and all of them stay in one place, as in unoptimised code. */
bool keeps_variables_in_frame(Dwarf_Die *function);

bool has_lines_at(struct debuginfo *info, uint64_t address);
/* The statement that starts at `address`, in the innermost function there; or NULL. */
struct code_place *statement_at(struct debuginfo *info, uint64_t address);

bool pattern_matches_file(const struct code_pattern *pattern, const char *path);

/* One of the pattern's ranges as it applies to `function`, with its lines counted from 1. */
struct line_range pattern_lines_in(const struct code_pattern *pattern, struct line_range range,
				   const struct code_place *function);

/* Whether any of the pattern's lines lies between the function's declaration and its last line. */
bool pattern_touches(const struct code_pattern *pattern, const struct code_place *function);

#endif
