// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives the tapset access to the names and formats that argstr uses. */
#include "../providers/syscall_text.h"
#include "../provider.h"

#define VALUE_MAX 255

static const struct {
	const char *name;
	enum sp_syscall_format format;
} kinds[] = {
	{ "access", SP_FORMAT_ACCESS },
	{ "arguments", SP_FORMAT_ARGUMENTS },
	{ "at flags", SP_FORMAT_AT_FLAGS },
	{ "clock", SP_FORMAT_CLOCK },
	{ "clone flags", SP_FORMAT_CLONE_FLAGS },
	{ "directory", SP_FORMAT_DIRECTORY },
	{ "epoll operation", SP_FORMAT_EPOLL_OPERATION },
	{ "family", SP_FORMAT_FAMILY },
	{ "fcntl command", SP_FORMAT_FCNTL_COMMAND },
	{ "futex operation", SP_FORMAT_FUTEX_OPERATION },
	{ "lock operation", SP_FORMAT_LOCK_OPERATION },
	{ "map flags", SP_FORMAT_MAP_FLAGS },
	{ "mask change", SP_FORMAT_MASK_CHANGE },
	{ "memory advice", SP_FORMAT_MEMORY_ADVICE },
	{ "message flags", SP_FORMAT_MESSAGE_FLAGS },
	{ "mount flags", SP_FORMAT_MOUNT_FLAGS },
	{ "open flags", SP_FORMAT_OPEN_FLAGS },
	{ "policy", SP_FORMAT_POLICY },
	{ "protection", SP_FORMAT_PROTECTION },
	{ "protocol", SP_FORMAT_PROTOCOL },
	{ "resource", SP_FORMAT_RESOURCE },
	{ "shutdown", SP_FORMAT_SHUTDOWN },
	{ "signal", SP_FORMAT_SIGNAL },
	{ "socket address", SP_FORMAT_SOCKET_ADDRESS },
	{ "socket level", SP_FORMAT_SOCKET_LEVEL },
	{ "socket option", SP_FORMAT_SOCKET_OPTION },
	{ "socket type", SP_FORMAT_SOCKET_TYPE },
	{ "timespec", SP_FORMAT_TIMESPEC },
	{ "timeval", SP_FORMAT_TIMEVAL },
	{ "wait options", SP_FORMAT_WAIT_OPTIONS },
	{ "whence", SP_FORMAT_WHENCE },
};

static enum sp_syscall_format format_named(struct sp_context *c, sp_string kind)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (sp_equal(c, kind, SP_BYTES(kinds[i].name, strlen(kinds[i].name))))
			return kinds[i].format;
	return SP_FORMAT_END;
}

/* A value that has no name is given as a number. */
sp_string sp_constant_name(struct sp_context *c, sp_string kind, sp_long value)
{
	enum sp_syscall_format format = format_named(c, kind);
	struct sp_writer writer = sp_start_string(c);

	if (format >= SP_FORMAT_FLAGS)
		sp_put_constant(&writer, format, value);
	return sp_finish_string(&writer);
}

sp_string sp_structure_text(struct sp_context *c, sp_string kind, sp_long address, sp_long length)
{
	enum sp_syscall_format format = format_named(c, kind);
	struct sp_writer writer = sp_start_string(c);

	sp_put_pointed_to(&writer, format, address, length);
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
