/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The translator's view of the table of system calls. */
#include "translator/probes/syscall_table.h"

#include <string.h>

const struct syscall_format syscall_formats[SP_FORMAT_COUNT] = {
#define DESCRIBE(name, view, ...) [SP_FORMAT_##name] = { SP_VIEW_##view, __VA_ARGS__ },
	SP_SYSCALL_FORMATS(DESCRIBE)
};

const struct syscall syscalls[] = {
#define ARG(format, ...)                                                                           \
	{                                                                                          \
		&syscall_formats[SP_FORMAT_##format], #__VA_ARGS__                                 \
	}
#define CALL_GIVING(result, name, ...) { #name, SP_RESULT_##result, { __VA_ARGS__ } },
#include <spile/syscalls/table.h>
	{ 0 },
};

const struct syscall *syscall_named(const char *name)
{
	for (const struct syscall *call = syscalls; call->name; call++)
		if (strcmp(call->name, name) == 0)
			return call;
	return NULL;
}

/* The declaration's type is all that comes before its name. */
static size_t type_length(const struct syscall_argument *argument)
{
	const char *star = strrchr(argument->text, '*');

	return star ? (size_t)(star + 1 - argument->text) : 0;
}

const char *argument_name(const struct syscall_argument *argument)
{
	const char *name = argument->text + type_length(argument);

	name += strspn(name, " ");
	return arena_strndup(name, strcspn(name, ","));
}

const char *argument_pointer_type(const struct syscall_argument *argument)
{
	size_t length = type_length(argument);

	return length ? arena_strndup(argument->text, length) : argument->format->pointer_type;
}

static string_list default_names(const struct syscall_argument *argument)
{
	enum sp_syscall_view view = argument->format->view;
	const char *name = argument_name(argument);
	/* The variable `name` is the call's own. */
	bool is_taken = strcmp(name, "name") == 0;
	string_list names = { 0 };

	if (view != SP_VIEW_POINTER && view != SP_VIEW_STRUCTURE && !is_taken)
		vector_push(&names, name);
	if (argument->format->pointer_type)
		vector_push(&names, arena_printf("%s_uaddr", name));
	if (view == SP_VIEW_NAMED || view == SP_VIEW_STRUCTURE ||
	    (view == SP_VIEW_TEXT && is_taken))
		vector_push(&names, arena_printf("%s_str", name));
	return names;
}

string_list argument_script_names(const struct syscall_argument *argument)
{
	const char *rest = strchr(argument->text, ',');
	string_list names = { 0 };

	if (!rest)
		return default_names(argument);
	for (; rest; rest = strchr(rest, ',')) {
		rest += strspn(rest, ", ");
		if (strcmp(rest, "none") != 0)
			vector_push(&names, arena_strndup(rest, strcspn(rest, ",")));
	}
	return names;
}
