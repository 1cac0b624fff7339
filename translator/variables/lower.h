/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Target expressions become ordinary ones, so that no later stage knows about debug information. */
#ifndef SPILE_VARIABLES_LOWER_H
#define SPILE_VARIABLES_LOWER_H

#include "lib/util/name_table.h"
#include "translator/session.h"
#include "translator/site.h"
#include "translator/syntax/ast.h"

struct program;

/* What all the bodies of one program are lowered with. */
struct lowering_context {
	/*
	 * Functions and globals can hold typed pointers, as in "f()->member". These two look their
	 * names up in `program`, by the language's scoping rules.
	 */
	struct program *program;
	function_list (*find_callees)(struct program *program, const struct node *call);
	bool (*is_users_global)(struct program *program, const char *name, struct span place);

	/* The pointer types found so far; see pointer_types.c. */
	struct name_table globals, results;
	int call_depth;
};

/* Whether what `body` is lowered to depends on the site. */
bool depends_on_site(const struct node *body);

/*
 * Rewrites, in place, every $variable, "->", "&", @cast, @var, @defined, @entry and the like as
 * arithmetic and calls of tapset functions. What cannot be resolved becomes a NODE_INVALID.
 * `site` is NULL in a function that is not specialised for one.
 *
 * A value that is taken at site->entry becomes @saved(SLOT), and @save(SLOT, value) is appended to
 * `at_entry`. Neither has a type yet. Temporaries are locals whose names start with "__target".
 */
void lower_target_expressions(struct session *session, struct lowering_context *context,
			      const struct site *site, struct node **body, node_list *at_entry);

/* What -L prints after a site's name, such as "$fd:unsigned int". */
string_list describe_site_variables(struct session *session, const struct site *site);

#endif
