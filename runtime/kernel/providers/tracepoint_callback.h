/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a handler on a tracepoint, whatever the types of its parameters are. */
#ifndef SPILE_KERNEL_PROVIDERS_TRACEPOINT_CALLBACK_H
#define SPILE_KERNEL_PROVIDERS_TRACEPOINT_CALLBACK_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/tracepoint.h>

#include "../provider.h"
#include <spile/providers/tracepoint.h>

#if defined(CONFIG_CFI) || defined(CONFIG_CFI_CLANG)
#define SP_CALLBACK_TYPES_ARE_CHECKED
#endif

struct sp_tracepoint_callback {
	const struct sp_tracepoint_point *point;
#ifdef SP_CALLBACK_TYPES_ARE_CHECKED
	struct kprobe kprobe;
#ifdef CONFIG_KPROBES_ON_FTRACE
	struct ftrace_ops ftrace;
#endif
#endif
};

/* Both may sleep. After detaching, call tracepoint_synchronize_unregister(). */
int sp_tracepoint_attach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback);
void sp_tracepoint_detach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback);

#endif
