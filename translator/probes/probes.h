/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From a probe point that is no alias to the places where it fires. Later stages see sites only
 * and never ask what kind of probe one is.
 */
#ifndef SPILE_PROBES_PROBES_H
#define SPILE_PROBES_PROBES_H

#include "translator/session.h"
#include "translator/site.h"
#include "translator/syntax/ast.h"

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

/* The first components of those aliases, and then of the library's. */
string_list probes_alias_names(struct session *session);

#endif
