// SPDX-License-Identifier: GPL-2.0-or-later
/* The "NAME@FILE:LINES" patterns of function and statement probes. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/sources.h"

#define LAST_LINE (INT_MAX / 2) /* leaves room to add a function's first line */

static bool parse_line(const char **text, int *line)
{
	char *end;
	long number = strtol(*text, &end, 10);

	if (!isdigit((unsigned char)**text) || number > LAST_LINE)
		return false;
	*line = (int)number;
	*text = end;
	return true;
}

static bool parse_lines(const char *text, struct code_pattern *pattern)
{
	if (!strcmp(text, "*")) {
		vector_push(&pattern->lines, (struct line_range){ 0, LAST_LINE });
		return true;
	}
	do {
		struct line_range range;

		if (!parse_line(&text, &range.first))
			return false;
		range.last = range.first;
		if (*text == '-' && (text++, !parse_line(&text, &range.last)))
			return false;
		if (range.last < range.first)
			return false;
		vector_push(&pattern->lines, range);
	} while (*text++ == ',');
	return !text[-1];
}

struct error *code_pattern_parse(const char *text, struct code_pattern *pattern)
{
	const char *at = strchr(text, '@');
	const char *separator = at ? strrchr(at, ':') : NULL;
	const char *plus = at ? strrchr(at, '+') : NULL;

	*pattern = (struct code_pattern){ .function = text };
	/* A "+" may also be part of a path, as in "c++/vector". */
	if (!separator && plus && plus[1] && !plus[1 + strspn(plus + 1, "0123456789,-*")])
		separator = plus;
	if (at) {
		pattern->function = arena_strndup(text, (size_t)(at - text));
		pattern->file =
			separator ? arena_strndup(at + 1, (size_t)(separator - at - 1)) : at + 1;
		pattern->lines_are_relative = separator && *separator == '+';
	}
	if (*pattern->function && (!at || *pattern->file) &&
	    (!separator || parse_lines(separator + 1, pattern)))
		return NULL;
	return error_advise(
		error_new("\"%s\" is no valid place in code", text),
		"write NAME, NAME@FILE or NAME@FILE:LINES, such as \"*@main.c:7,10-12\"");
}

bool pattern_matches_file(const struct code_pattern *pattern, const char *path)
{
	const char *file = pattern->file;

	if (!file)
		return true;
	if (!strncmp(file, "./", 2))
		file += 2;
	for (const char *rest = path; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL)
		if (glob_matches(file, rest))
			return true;
	return false;
}

struct line_range pattern_lines_in(const struct code_pattern *pattern, struct line_range range,
				   const struct code_place *function)
{
	int base = pattern->lines_are_relative ? function->line % LAST_LINE : 0;

	return (struct line_range){ base + range.first, base + range.last };
}

bool pattern_touches(const struct code_pattern *pattern, const struct code_place *function)
{
	vector_each(written, &pattern->lines) {
		struct line_range range = pattern_lines_in(pattern, *written, function);
		statement_list statements;

		if (range.last < function->line)
			continue;
		statements = statements_of(function);
		if (range.first <= (statements.count ? statements.items[statements.count - 1].line
						     : function->line))
			return true;
	}
	return false;
}
