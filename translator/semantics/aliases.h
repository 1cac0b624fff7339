/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a probe, through any aliases, to the sites where it fires and the code that runs there. */
#ifndef SPILE_SEMANTICS_ALIASES_H
#define SPILE_SEMANTICS_ALIASES_H

#include "translator/semantics/program.h"

/* One way down from one of a probe's points. */
struct derivation {
	struct span span;		/* of that point */
	const char *name;		/* of the alias that the point named, or NULL */
	const struct probe *definition; /* of that alias */
	/* Conditions, prologues, the probe's body and epilogues. It shares their nodes. */
	struct node *body;
	site_list sites;
};

typedef VECTOR(struct derivation) derivation_list;

/* Reports each point that matches nothing and is not optional. */
derivation_list derive_probe(struct program *program, const struct probe *probe);

void check_alias_names(struct program *program, const struct script *script);

#endif
