// SPDX-License-Identifier: GPL-2.0-or-later
/* Errors, limits and temporary memory of one invocation. */
#include "context.h"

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

bool sp_renew_actions(struct sp_context *c)
{
	sp_long wanted = SP_ACTION_SLICE - c->actions_left;
	sp_long granted = wanted < c->actions_banked ? wanted : c->actions_banked;

	c->actions_banked -= granted;
	c->actions_left += granted;
	if (c->actions_left < 0)
		sp_fail(c, "MAXACTION exceeded");
	else
		sp_relax(c);
	return !sp_stopped(c);
}

bool sp_enter_function(struct sp_context *c)
{
	if (sp_unlikely(c->nesting_left <= 0)) {
		sp_fail(c, "MAXNESTING exceeded");
		return false;
	}
	if (sp_unlikely((unsigned long)__builtin_frame_address(0) < c->stack_limit)) {
		sp_fail(c, "MAXNESTING exceeded: the kernel's stack cannot hold calls this deep");
		return false;
	}
	c->nesting_left--;
	return true;
}

void sp_fail_for_scratch(struct sp_context *c)
{
	sp_fail(c, "out of memory for temporary strings");
}

void *sp_context_state(struct sp_context *c, enum sp_state_slot slot, sp_size size, bool *fresh)
{
	if (!c->states[slot]) {
		/* Once one call has failed for want of it, so must the later ones. */
		c->states[slot] = sp_stopped(c) ? NULL : sp_alloc(c, size);
		if (!c->states[slot])
			return NULL;
	}
	*fresh = !(c->states_used & (1U << slot));
	c->states_used |= 1U << slot;
	return c->states[slot];
}
