/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the trees as they were parsed to routines, whose bodies are private copies. */
#ifndef SPILE_SEMANTICS_INSTANTIATE_H
#define SPILE_SEMANTICS_INSTANTIATE_H

#include "translator/semantics/aliases.h"
#include "translator/semantics/scopes.h"

/* Adds a point for each of the derivation's sites, and all that their handlers call. */
void instantiate_derivation(struct program *program, const struct probe *probe,
			    const struct derivation *derivation);

struct point *add_point(struct routine *handler, const struct site *site, const char *name);

/* Resolves the calls in `tree` that a later step has added. */
void instantiate_calls(struct routine *caller, struct node *tree);

/* A function that nothing calls, for a listing. */
struct routine *instantiate_function(struct program *program, const struct function *function);

/* Gives each name in the routine's body its variable and its kind of access. */
void bind_names(struct routine *routine);

/* Reads the traits of a @runtime declaration, or the markers and pragmas of embedded C. */
void describe_binding(struct routine *routine);
/* Makes a call of a function that is marked "stable" run once in each run of its caller. */
void remember_stable_call(struct node *call);
void describe_embedded(struct routine *routine);

/* Turns embedded C in an expression, or a @const, into a call, and returns the function to call. */
struct function *outline_embedded(const struct routine *routine, struct node *node);

#endif
