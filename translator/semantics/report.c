// SPDX-License-Identifier: GPL-2.0-or-later
/* Errors that show how the user's script led to a place in the library. */
#include "translator/semantics/passes.h"

#define LONGEST_WAY 8
#define MOST_SUGGESTIONS 50

static bool is_shown_to_user(struct span span)
{
	while (!is_users(span) && span.origin)
		span = *span.origin;
	return is_users(span);
}

struct diagnostic *show_way_to(struct diagnostic *diagnostic, const struct routine *routine,
			       struct span span)
{
	for (int notes = 0; routine && !is_shown_to_user(span); routine = routine->first_user) {
		span = routine->first_use;
		if (!span.source || (notes++ >= LONGEST_WAY && !is_shown_to_user(span)))
			continue;
		if (routine->function)
			diagnostic_note(diagnostic, span, "'%s' is called here",
					routine->function->name);
		else
			diagnostic_note(diagnostic, span, "the probe alias is used here");
	}
	return diagnostic;
}

struct diagnostic *error_in(const struct routine *routine, const char *tag, struct span span,
			    const char *format, ...)
{
	const char *message;
	va_list arguments;

	va_start(arguments, format);
	message = arena_vprintf(format, arguments);
	va_end(arguments);
	return show_way_to(diagnostic_new(SEMANTIC_ERROR, tag, span, "%s", message), routine, span);
}

bool may_suggest(struct program *program)
{
	return program->suggestions++ < MOST_SUGGESTIONS;
}

void report(const struct program *program, const struct diagnostic *diagnostic)
{
	if (!program->is_tolerant)
		diagnostic_report(diagnostic);
}
