/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the current task was when the probe fired. */
#ifndef SPILE_KERNEL_STACKS_PLACE_H
#define SPILE_KERNEL_STACKS_PLACE_H

#include "../provider.h"

/* In begin, end and error, the current task is staprun and of no interest. */
static inline bool sp_is_session_probe(const struct sp_context *c)
{
	return c->index == 0;
}

/* The current task's user registers, or NULL if it has no user stack. */
struct pt_regs *sp_user_registers(const struct sp_context *c);

/* Whether the event itself happened in user mode, rather than in a system call. */
bool sp_event_is_in_user_mode(const struct sp_event *event);

#endif
