/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Target expressions become ordinary ones, so that no later stage knows about debug information. */
#ifndef SPILE_VARIABLES_LOWER_H
#define SPILE_VARIABLES_LOWER_H

#include "translator/session.h"
#include "translator/site.h"
#include "translator/syntax/ast.h"

/*
 * Call this first. The user's functions and globals may carry the target's types, as in
 * "f()->member", so their bodies are read later and must stay as they were parsed.
 */
void lower_use_scripts(struct session *session, const script_list *scripts);

/* Whether what `body` is lowered to depends on the site. */
bool depends_on_site(const struct node *body);

/*
 * Rewrites, in place, every $variable, "->", "&", @cast, @var, @defined, @entry and their kin as
 * arithmetic and calls of tapset functions. What cannot be resolved becomes a NODE_INVALID.
 * `site` is NULL in a function that is not specialised for one. Statements that must run at
 * site->entry are appended to `at_entry`: each is __entry_save_long(SLOT, value) or its twin for
 * strings, and is needed only while a call of __entry_long(SLOT) or __entry_string(SLOT) remains.
 * Temporaries are locals whose names start with "__target".
 */
void lower_target_expressions(struct session *session, const struct site *site, struct node **body,
			      node_list *at_entry);

/* What -L prints after a site's name, such as "$fd:unsigned int". */
string_list describe_site_variables(struct session *session, const struct site *site);

#endif
