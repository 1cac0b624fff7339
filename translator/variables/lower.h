/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Target expressions become ordinary ones, so that no later stage knows about debug information. */
#ifndef SPILE_VARIABLES_LOWER_H
#define SPILE_VARIABLES_LOWER_H

#include "translator/probes/probes.h"

/* Whether what `body` is lowered to depends on the site. */
bool depends_on_site(const struct node *body);

/*
 * Rewrites, in place, every $variable, "->", "&", @cast, @var, @defined, @entry and their kin as
 * arithmetic and calls of tapset functions. What cannot be resolved becomes a NODE_INVALID.
 * `site` is NULL in a function that is not specialised for one. Statements that must run at
 * site->entry are appended to `at_entry`.
 */
void lower_target_expressions(struct session *session, const struct site *site, struct node **body,
			      node_list *at_entry);

/* What -L prints after a site's name, such as "$fd:unsigned int". */
string_list describe_site_variables(struct session *session, const struct site *site);

#endif
