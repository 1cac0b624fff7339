/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callbacks on the kernel's own tracepoints, which are found by name as few are exported. */
#ifndef SPILE_KERNEL_HOOK_H
#define SPILE_KERNEL_HOOK_H

#include <linux/tracepoint.h>

struct sp_hook {
	const char *name;	       /* NULL ends a list */
	void *callback;		       /* takes the hook and then the tracepoint's arguments */
	struct tracepoint *tracepoint; /* while it is attached */
};

/*
 * A list's entry. It checks the callback's type against <trace/events/...>, because a kernel with
 * CFI would crash on a mismatch. Newer kernels call tracepoints with preemption enabled.
 */
#define SP_HOOK(name, callback)                                                                    \
	{                                                                                          \
#name, __builtin_choose_expr(                                                      \
			       sizeof((check_trace_callback_type_##name(callback), 0)), callback,  \
			       NULL)                                                               \
	}

/* Attaches all of a list, or reports an error and attaches none. */
int sp_hooks_attach(struct sp_hook *hooks);
/* When it returns, no callback of the list is running. */
void sp_hooks_detach(struct sp_hook *hooks);

#endif
