// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds diagnostics and prints each of them once. */
#include "translator/diagnostic.h"

#include <stdio.h>
#include <string.h>

#include "lib/util/name_table.h"

#define MAX_SHOWN_ERRORS 25
#define MAX_SHOWN_ORIGINS 8

struct note {
	struct span span;
	const char *text;
};

struct diagnostic {
	enum severity severity;
	const char *tag;
	struct span span;
	const char *message;
	string_list hints;
	VECTOR(struct note) notes;
};

static struct {
	bool hide_warnings, warnings_are_errors;
	unsigned int error_count, shown_errors, warning_count;
	struct name_table printed;
} reporter;

static const char *const severity_names[] = {
	[PARSE_ERROR] = "parse error",
	[SEMANTIC_ERROR] = "semantic error",
	[WARNING] = "WARNING",
};

void diagnostic_configure(bool hide_warnings, bool warnings_are_errors)
{
	reporter.hide_warnings = hide_warnings;
	reporter.warnings_are_errors = warnings_are_errors;
}

struct diagnostic *diagnostic_new(enum severity severity, const char *tag, struct span span,
				  const char *format, ...)
{
	struct diagnostic *diagnostic = arena_new(struct diagnostic);
	va_list arguments;

	va_start(arguments, format);
	*diagnostic = (struct diagnostic){ .severity = severity,
					   .tag = tag,
					   .span = span,
					   .message = arena_vprintf(format, arguments) };
	va_end(arguments);
	return diagnostic;
}

struct diagnostic *diagnostic_from_error(const char *tag, struct span span, struct error *error)
{
	struct diagnostic *diagnostic =
		diagnostic_new(SEMANTIC_ERROR, tag, span, "%s", error->message);

	if (error->remedy)
		diagnostic_hint(diagnostic, "%s", error->remedy);
	error_free(error);
	return diagnostic;
}

struct diagnostic *diagnostic_hint(struct diagnostic *diagnostic, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	const char *hint = arena_vprintf(format, arguments);

	va_end(arguments);
	vector_each(earlier, &diagnostic->hints)
		if (strcmp(*earlier, hint) == 0)
			return diagnostic;
	vector_push(&diagnostic->hints, hint);
	return diagnostic;
}

struct diagnostic *diagnostic_note(struct diagnostic *diagnostic, struct span span,
				   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vector_push(&diagnostic->notes, (struct note){ span, arena_vprintf(format, arguments) });
	va_end(arguments);
	return diagnostic;
}

static void show_place(const char *preposition, struct span span, struct buffer *text)
{
	if (!span.source)
		return;

	struct position position = span_position(span);

	buffer_printf(text, "  %s %s:%u:%u\n", preposition, span.source->name, position.line,
		      position.column);
	span_show(span, "    ", text);
}

/* The last step, which is the user's own line, is shown however long the way is. */
static void show_way(struct span span, struct buffer *text)
{
	unsigned int steps = 0;

	show_place("at", span, text);
	for (const struct span *origin = span.origin; origin; origin = origin->origin) {
		if (++steps <= MAX_SHOWN_ORIGINS || !origin->origin)
			show_place("from", *origin, text);
		else if (steps == MAX_SHOWN_ORIGINS + 1)
			buffer_puts(text, "  ...\n");
	}
}

static void render(const struct diagnostic *diagnostic, struct buffer *text)
{
	buffer_printf(text, "%s: %s [%s]\n", severity_names[diagnostic->severity],
		      diagnostic->message, diagnostic->tag);
	show_way(diagnostic->span, text);
	vector_each(note, &diagnostic->notes) {
		buffer_printf(text, "  note: %s\n", note->text);
		show_way(note->span, text);
	}
	vector_each(hint, &diagnostic->hints)
		buffer_printf(text, "  hint: %s\n", *hint);
}

void diagnostic_report(const struct diagnostic *diagnostic)
{
	bool is_warning = diagnostic->severity == WARNING;

	if (is_warning && reporter.hide_warnings)
		return;

	/* A wildcard or a macro repeats one fault many times; the first way to it is enough. */
	const char *identity = arena_printf("%p %u %s", (const void *)diagnostic->span.source,
					    diagnostic->span.offset, diagnostic->message);
	bool is_new = !name_table_get(&reporter.printed, identity);

	reporter.warning_count += is_warning;
	if (!is_warning || reporter.warnings_are_errors)
		reporter.error_count++;
	if (!is_new || reporter.shown_errors > MAX_SHOWN_ERRORS)
		return;
	name_table_put(&reporter.printed, identity, diagnostic);
	if (!is_warning && ++reporter.shown_errors > MAX_SHOWN_ERRORS) {
		fputs("Further errors are not shown.\n", stderr);
		return;
	}

	AUTO_BUFFER struct buffer text = { 0 };

	render(diagnostic, &text);
	fputs(buffer_text(&text), stderr);
}

unsigned int diagnostic_error_count(void)
{
	return reporter.error_count;
}

unsigned int diagnostic_warning_count(void)
{
	return reporter.warning_count;
}
