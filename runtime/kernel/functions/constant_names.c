// SPDX-License-Identifier: GPL-2.0-or-later
/* Lends the tapset the names by which system calls' arguments are shown. */
#include "../providers/syscall_text.h"
#include "functions.h"

#define VALUE_MAX 255

static const struct {
	const char *name;
	enum sp_syscall_format format;
} kinds[] = {
	{ "access", SP_FORMAT_ACCESS },
	{ "clock", SP_FORMAT_CLOCK },
	{ "clone flags", SP_FORMAT_CLONE_FLAGS },
	{ "directory", SP_FORMAT_DIRECTORY },
	{ "family", SP_FORMAT_FAMILY },
	{ "fcntl command", SP_FORMAT_FCNTL_COMMAND },
	{ "futex operation", SP_FORMAT_FUTEX_OPERATION },
	{ "map flags", SP_FORMAT_MAP_FLAGS },
	{ "message flags", SP_FORMAT_MESSAGE_FLAGS },
	{ "open flags", SP_FORMAT_OPEN_FLAGS },
	{ "protection", SP_FORMAT_PROTECTION },
	{ "protocol", SP_FORMAT_PROTOCOL },
	{ "resource", SP_FORMAT_RESOURCE },
	{ "signal", SP_FORMAT_SIGNAL },
	{ "socket type", SP_FORMAT_SOCKET_TYPE },
	{ "wait options", SP_FORMAT_WAIT_OPTIONS },
	{ "whence", SP_FORMAT_WHENCE },
};

/* A value that has no name is given as a number. */
sp_string sp_constant_name(struct sp_context *c, sp_string kind, sp_long value)
{
	struct sp_writer writer = sp_start_string(c);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (sp_equal(c, kind, SP_BYTES(kinds[i].name, strlen(kinds[i].name))))
			sp_put_constant(&writer, kinds[i].format, value);
	return sp_finish_string(&writer);
}

sp_long sp_constant_value(struct sp_context *c, sp_string kind, sp_string name)
{
	for (int value = 0; value <= VALUE_MAX; value++) {
		char *mark = c->scratch;
		bool is_named = sp_equal(c, name, sp_constant_name(c, kind, value));

		c->scratch = mark;
		if (is_named)
			return value;
	}
	return -1;
}
