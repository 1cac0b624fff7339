// SPDX-License-Identifier: GPL-2.0-or-later
/* The tables of the print family and of the operators on statistics. */
#include "translator/semantics/builtins.h"

#include <string.h>

#include <spile/conversion.h>

static const struct print_form print_forms[] = {
	{ "print", PRINT_JOINED, false, false },
	{ "println", PRINT_JOINED, true, false },
	{ "printd", PRINT_DELIMITED, false, false },
	{ "printdln", PRINT_DELIMITED, true, false },
	{ "printf", PRINT_FORMATTED, false, false },
	{ "sprint", PRINT_JOINED, false, true },
	{ "sprintln", PRINT_JOINED, true, true },
	{ "sprintd", PRINT_DELIMITED, false, true },
	{ "sprintdln", PRINT_DELIMITED, true, true },
	{ "sprintf", PRINT_FORMATTED, false, true },
	{ "print_char", PRINT_CHARACTER, false, false },
};

static const struct extractor extractors[] = {
	{ "@count", "sp_count", false, "SP_BY_COUNT" },
	{ "@sum", "sp_sum", true, "SP_BY_SUM" },
	{ "@min", "sp_min", true, "SP_BY_MIN" },
	{ "@max", "sp_max", true, "SP_BY_MAX" },
	{ "@avg", "sp_avg", true, "SP_BY_AVG" },
	{ "@variance", "sp_variance", true, "SP_BY_VARIANCE" },
	{ "@hist_log", NULL, true, NULL },
	{ "@hist_linear", NULL, true, NULL },
};

const struct print_form *print_form_of(const struct node *node)
{
	if (node->kind != NODE_CALL || node->meaning)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(print_forms); i++)
		if (!strcmp(node->text, print_forms[i].name))
			return &print_forms[i];
	return NULL;
}

void add_print_names(string_list *names)
{
	for (size_t i = 0; i < COUNT_OF(print_forms); i++)
		vector_push(names, print_forms[i].name);
}

struct format parse_format(const char *text)
{
	struct format format = { 0 };

	while ((text = strchr(text, '%'))) {
		struct sp_conversion conversion;
		const char *rest = sp_parse_conversion(text + 1, &conversion);

		if (!rest)
			break;
		if (conversion.width == SP_FIELD_ARGUMENT)
			vector_push(&format.types, TYPE_LONG);
		if (conversion.precision == SP_FIELD_ARGUMENT)
			vector_push(&format.types, TYPE_LONG);
		if (conversion.letter != '%')
			vector_push(&format.types,
				    conversion.letter == 's' ? TYPE_STRING : TYPE_LONG);
		format.reads_memory |= conversion.letter == 'm' || conversion.letter == 'M';
		text = rest;
	}
	return format;
}

const struct extractor *find_extractor(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(extractors); i++)
		if (!strcmp(name, extractors[i].name))
			return &extractors[i];
	return NULL;
}
