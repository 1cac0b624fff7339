/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the current task was when the probe fired. */
#ifndef SPILE_KERNEL_STACKS_TASK_REGS_H
#define SPILE_KERNEL_STACKS_TASK_REGS_H

#include "../provider.h"

/* The current task's user registers, or NULL if it has no user stack. */
struct pt_regs *sp_user_registers(const struct sp_context *c);

/* Whether the event itself happened in user mode, rather than in a system call. */
bool sp_event_is_in_user_mode(const struct sp_event *event);

#endif
