/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions and operators that need the compiler: printing, and reading statistics. */
#ifndef SPILE_SEMANTICS_BUILTINS_H
#define SPILE_SEMANTICS_BUILTINS_H

#include "translator/syntax/ast.h"

enum print_layout {
	PRINT_JOINED,
	PRINT_DELIMITED, /* by the first argument */
	PRINT_FORMATTED, /* by the first argument */
	PRINT_CHARACTER,
};

struct print_form {
	const char *name;
	enum print_layout layout;
	bool ends_line;
	bool returns_string;
};

/* NULL unless `node` calls one of the print family. */
const struct print_form *print_form_of(const struct node *node);
void add_print_names(string_list *names);

/* The index of the first argument that is a value to print. */
static inline size_t first_printed(const struct print_form *form)
{
	return form->layout == PRINT_DELIMITED || form->layout == PRINT_FORMATTED;
}

struct format {
	VECTOR(enum value_type) types; /* of the arguments that it takes */
	bool reads_memory;
};

/* The parser has refused a format that is not valid. */
struct format parse_format(const char *text);

struct extractor {
	const char *name;
	const char *entry; /* in the runtime; NULL for a histogram */
	bool can_fail;
	const char *order; /* its enum sp_order, if foreach can sort by it */
};

/* By a name such as "@count"; or NULL. */
const struct extractor *find_extractor(const char *name);

#endif
