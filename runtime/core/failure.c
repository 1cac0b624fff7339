// SPDX-License-Identifier: GPL-2.0-or-later
/* Raising and catching a handler's errors. Every layer may call this, and it calls none. */
#include "base/platform.h"

#ifdef __KERNEL__
int vsnprintf(char *text, sp_size size, const char *format, __builtin_va_list arguments);
#else
#include <stdio.h>
#endif

void sp_fail(struct sp_context *c, const char *format, ...)
{
	__builtin_va_list arguments;

	if (sp_stopped(c))
		return;
	c->status = SP_FAILED;
	c->message_is_users = false;
	__builtin_va_start(arguments, format);
	vsnprintf(c->message, sizeof(c->message), format, arguments);
	__builtin_va_end(arguments);
}

sp_string sp_catch(struct sp_context *c)
{
	sp_size length = strlen(c->message);
	char *copy;

	if (length > c->string_capacity)
		length = c->string_capacity;
	c->status = SP_RUNNING;
	copy = sp_scratch(c, length);
	if (!copy)
		return SP_EMPTY;
	memcpy(copy, c->message, length);
	return SP_BYTES(copy, length);
}

void sp_fail_for_scratch(struct sp_context *c)
{
	sp_fail(c, "out of memory for temporary strings");
}
