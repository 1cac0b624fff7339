/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From a probe point that is no alias to the places where it fires. Later stages see sites only
 * and never ask what kind of probe one is.
 */
#ifndef SPILE_PROBES_PROBES_H
#define SPILE_PROBES_PROBES_H

#include "translator/session.h"
#include "translator/syntax/ast.h"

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

/*
 * Appends the sites that `point` matches. If there are none, returns why, for the caller to
 * report unless the point is optional or an alias matched it. A fault that "?" does not excuse is
 * reported at once.
 */
struct diagnostic *probes_resolve(struct session *session, const struct probe_point *point,
				  site_list *sites);

/* Every form of probe point, such as "timer.ms(number)". */
string_list probes_forms(void);

/* Appends the aliases that are made from tables, if `pattern` matches their first component. */
void probes_find_aliases(struct session *session, const char *pattern, script_list *scripts);

/* The first components of those aliases. */
string_list probes_alias_names(void);

#endif
