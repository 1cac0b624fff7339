// SPDX-License-Identifier: GPL-2.0-or-later
/* The MAXACTION and MAXNESTING limits. */
#include "context.h"

bool sp_renew_actions(struct sp_context *c)
{
	sp_long wanted = SP_ACTION_SLICE - c->actions_left;
	sp_long granted = wanted < c->actions_banked ? wanted : c->actions_banked;

	c->dirty |= SP_DIRTY_CONTEXT;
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
