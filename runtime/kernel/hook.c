// SPDX-License-Identifier: GPL-2.0-or-later
/* Callbacks on the kernel's own tracepoints. */
#include "hook.h"

#include "provider.h"

static void match(struct tracepoint *tracepoint, void *data)
{
	struct sp_hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

static int attach(struct sp_hook *hook)
{
	int error = -ENOENT;

	for_each_kernel_tracepoint(match, hook);
	if (hook->tracepoint)
		error = tracepoint_probe_register(hook->tracepoint, hook->callback, hook);
	if (error) {
		hook->tracepoint = NULL;
		sp_report_error("cannot attach to the kernel's tracepoint %s (error %d)",
				hook->name, error);
	}
	return error;
}

int sp_hooks_attach(struct sp_hook *hooks)
{
	for (struct sp_hook *hook = hooks; hook->name; hook++) {
		int error = attach(hook);

		if (error) {
			sp_hooks_detach(hooks);
			return error;
		}
	}
	return 0;
}

void sp_hooks_detach(struct sp_hook *hooks)
{
	if (!hooks->tracepoint)
		return;
	for (struct sp_hook *hook = hooks; hook->tracepoint; hook++) {
		tracepoint_probe_unregister(hook->tracepoint, hook->callback, hook);
		hook->tracepoint = NULL;
	}
	tracepoint_synchronize_unregister();
}
