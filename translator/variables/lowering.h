/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of lowering one body, and the parts of the job. */
#ifndef SPILE_VARIABLES_LOWERING_H
#define SPILE_VARIABLES_LOWERING_H

#include "translator/variables/lower.h"
#include "translator/variables/value.h"

/* What a number in the script is known to point to. */
struct pointer_type {
	const struct ctype *type; /* a pointer, or NULL if nothing is known */
	bool in_user_space;
	struct diagnostic *problem; /* why the type is not known, if there is more to say */
};

/* The latest assignment to a variable comes first. */
struct pointer_binding {
	const char *name;
	struct pointer_type inferred;
	const struct pointer_binding *earlier;
};

struct target_variable;

struct lowering {
	struct session *session;
	struct lowering_context *context;
	const struct site *site; /* or NULL */
	node_list *at_entry;
	const struct pointer_binding *bindings;
	struct pointer_type result; /* of the return statements so far */
	unsigned int temporaries;
	bool skips_bad_variables;
	bool used_site;
};

/* lower.c */
struct value lower_value(struct lowering *lowering, struct node *node);
void lower_in_place(struct lowering *lowering, struct node **node);
/* What is known of a value before it is looked up. */
struct value lowering_origin(const struct lowering *lowering, const struct node *node,
			     const char *name);
const struct scope *lowering_scope(struct lowering *lowering); /* or NULL */
/*
 * Has the address of a value in memory computed once: returns its assignment to a temporary, which
 * must be evaluated before any use of `value`. NULL if the value is not in memory.
 */
struct node *lowering_pin(struct lowering *lowering, struct value *value);

/* targets.c: $variables, and the operators that name things in the target. */
struct value lower_variable(struct lowering *lowering, const struct node *node, const char *name);
/* False if `node` is none of those operators. */
bool lower_target_operator(struct lowering *lowering, struct node *node, struct value *value);

/* assign.c: an assignment, increment or decrement of `target`, whose node is gone. */
struct node *lower_target_assignment(struct lowering *lowering, struct node *node,
				     struct value target);

/* entry.c */
struct value lower_at_entry(struct lowering *lowering, struct node *expression, struct span span);
/* As variable_value(), but it can also find a result by an address that was taken at the entry. */
struct value lower_known_variable(struct lowering *lowering, struct value origin,
				  const struct scope *scope,
				  const struct target_variable *variable);
/* Whether `node` stands for what a return probe's function had when it was called. */
bool is_taken_at_entry(struct lowering *lowering, const struct node *node);

/* pretty.c. `depth` is the number of "$" suffixes. */
struct node *pretty_value(struct lowering *lowering, struct value value, int depth);
/* Which variables "$$parms" and the like stand for, as enum variable_role; 0 for other names. */
unsigned int roles_of_group(const char *name);
struct node *pretty_group(struct lowering *lowering, const struct node *group, int depth);

/* pointer_types.c */
struct pointer_type pointer_type_of(const struct value *value);
struct pointer_type pointer_type_of_either(struct pointer_type left, struct pointer_type right,
					   struct span span);
struct value value_carrying(struct node *node, struct pointer_type inferred);
/* An array's elements go by the name "ARRAY[]". */
struct pointer_type pointer_type_of_variable(const struct lowering *lowering, const char *name);
void assign_pointer_type(struct lowering *lowering, const char *name, struct pointer_type inferred,
			 struct span span);
/* Joins the current bindings with those of another path, both of which extend `common`. */
void join_paths(struct lowering *lowering, const struct pointer_binding *common,
		const struct pointer_binding *other, struct span span);
struct pointer_type pointer_type_of_call(struct lowering *lowering, const struct node *call);

#endif
