/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A probe site: one place where a probe point fires, and all that later passes know of it. */
#ifndef SPILE_SITE_H
#define SPILE_SITE_H

#include <spile/providers/counter.h>
#include <spile/providers/kprobe.h>
#include <spile/providers/netfilter.h>
#include <spile/providers/perf.h>
#include <spile/providers/procfs.h>
#include <spile/providers/session.h>
#include <spile/providers/syscall.h>
#include <spile/providers/task.h>
#include <spile/providers/timer.h>
#include <spile/providers/tracepoint.h>
#include <spile/providers/uprobe.h>

#include "lib/util/vector.h"

/*
 * The runtime's providers. For `timer`, the emitter includes <spile/providers/timer.h> and hands an
 * array of struct sp_timer_point to sp_timer_provider.
 */
#define PROVIDERS(PROVIDER)                                                                        \
	PROVIDER(COUNTER, counter)                                                                 \
	PROVIDER(KPROBE, kprobe)                                                                   \
	PROVIDER(NETFILTER, netfilter)                                                             \
	PROVIDER(PERF, perf)                                                                       \
	PROVIDER(PROCFS, procfs)                                                                   \
	PROVIDER(SESSION, session)                                                                 \
	PROVIDER(SYSCALL, syscall)                                                                 \
	PROVIDER(TASK, task)                                                                       \
	PROVIDER(TIMER, timer)                                                                     \
	PROVIDER(TRACEPOINT, tracepoint)                                                           \
	PROVIDER(UPROBE, uprobe)

#define PROVIDER_CONSTANT(NAME, name) PROVIDER_##NAME,
#define PROVIDER_POINT(NAME, name) struct sp_##name##_point name;

enum provider {
	PROVIDER_NONE,
	PROVIDERS(PROVIDER_CONSTANT)
};

enum site_context {
	SITE_SESSION,	/* begin, end and error: runs alone and may sleep */
	SITE_SLEEPABLE, /* in a task, and may sleep until it takes a lock */
	SITE_ATOMIC,
};

struct site {
	enum provider provider; /* with PROVIDER_NONE it never fires */
	/* What that provider is given. The emitter fills in the members `probe` and `pairing`. */
	union {
		PROVIDERS(PROVIDER_POINT)
	};
	struct sp_pairing pairing;
	const char *name;     /* pp(), and the line that -l prints */
	const char *function; /* ppfunc(), or NULL */
	enum site_context context;
	const char *object;	   /* the program, library or module that is probed, or NULL */
	const struct scope *scope; /* its $variables; see translator/variables/scope.h. Or NULL */
	const struct node *condition; /* which the handler tests first; or NULL */
	struct site *entry;	      /* for a return probe, the site where @entry is evaluated */
};

typedef VECTOR(struct site *) site_list;

#endif
