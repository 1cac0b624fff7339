// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"

struct error *error_new(const char *format, ...)
{
	struct error *error = must_alloc(sizeof(*error));
	va_list arguments;

	va_start(arguments, format);
	error->message = must_vprintf(format, arguments);
	va_end(arguments);
	return error;
}

struct error *error_from_errno(const char *format, ...)
{
	int code = errno;
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *action = must_vprintf(format, arguments);
	va_end(arguments);

	struct error *error = error_new("%s: %s", action, strerror(code));

	error->code = code;
	return error;
}

struct error *error_advise(struct error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return NULL;
	free(error->remedy);
	va_start(arguments, format);
	error->remedy = must_vprintf(format, arguments);
	va_end(arguments);
	return error;
}

void error_free(struct error *error)
{
	if (!error)
		return;
	free(error->message);
	free(error->remedy);
	free(error);
}

static bool print_and_free(const char *severity, struct error *error)
{
	if (!error)
		return false;
	fprintf(stderr, "%s: %s\n", severity, error->message);
	if (error->remedy)
		fprintf(stderr, "  hint: %s\n", error->remedy);
	error_free(error);
	return true;
}

bool error_report(struct error *error)
{
	return print_and_free("ERROR", error);
}

bool error_warn(struct error *error)
{
	return print_and_free("WARNING", error);
}
