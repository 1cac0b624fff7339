/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A place where a probe fires: all that later stages know of it. */
#ifndef SPILE_SITE_H
#define SPILE_SITE_H

#include "lib/util/vector.h"

enum site_context {
	SITE_SESSION,	/* begin, end and error: runs alone and may sleep */
	SITE_SLEEPABLE, /* in a task, and may sleep until it takes a lock */
	SITE_ATOMIC,
};

struct site {
	/*
	 * The runtime's provider. For "timer", the emitter includes <spile/providers/timer.h> and
	 * hands an array of struct sp_timer_point to sp_timer_provider. NULL never fires.
	 */
	const char *provider;
	const char *fields;   /* C initializers for that struct, after its member `probe` */
	const char *name;     /* pp(), and the line that -l prints */
	const char *function; /* ppfunc(), or NULL */
	enum site_context context;
	const char *object;	   /* the program, library or module that is probed, or NULL */
	const struct scope *scope; /* its $variables; see translator/variables/scope.h. Or NULL */
	struct site *entry;	   /* for a return probe, the site where @entry is evaluated */
};

typedef VECTOR(struct site *) site_list;

#endif
