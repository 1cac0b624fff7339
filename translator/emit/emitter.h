/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of pass 3. An expression becomes statements for whatever has an effect or can fail, and
 * a value: C that does neither, and that may be evaluated later, as long as nothing that it depends
 * on has changed. That is how evaluation stays left to right without a temporary for everything.
 */
#ifndef SPILE_EMIT_EMITTER_H
#define SPILE_EMIT_EMITTER_H

#include "translator/c_literals.h"
#include "translator/emit/packing.h"
#include "translator/emit/text.h"
#include "translator/semantics/program.h"
#include "translator/semantics/tree.h"

struct c_value {
	const char *code;
	enum value_type type;
	unsigned int spoilt_by; /* the EFFECT_WRITES_ bits of what it reads or borrows */
	bool is_compound;	/* it needs parentheses as an operand */
	bool is_int;		/* its C type is narrower than sp_long */
	bool is_truth;		/* it is 0 or 1 */
	bool is_constant;
	bool is_name; /* a variable or a constant, which is cheap to evaluate twice */
};

typedef VECTOR(struct c_value) value_list;

struct label {
	const char *name; /* NULL for the end of a handler */
	bool is_used;
};

struct precomputed {
	const struct node *call;
	struct c_value value;
};

/* What is known at the current place in one routine. */
struct frame {
	const struct routine *routine;
	const char *locals_prefix;
	unsigned int name_count;
	bool needs_scope;     /* the current statement declares something */
	size_t packed_values; /* in all its SP_VALUES so far */
	struct {
		const char *name, *code;
		bool needed_scope; /* before it */
	} last_temporary;

	struct label out, next_overload;
	struct label *on_error;
	struct label *on_continue; /* NULL if C's own will do */

	const char *scratch_mark; /* where c->scratch stands between statements */
	size_t held_strings;	  /* temporaries below that mark */
	size_t strings, most_strings;
	size_t scratch_resets; /* to the routine's own mark */
	bool calls_script_functions;

	const char *lock_call; /* NULL if it takes no locks */
	bool is_locked, may_be_locked;
	string_list preparations; /* the before_lock entries that it needs */
	VECTOR(struct precomputed) precomputed;
};

struct emitter {
	const struct program *program;
	struct text text;
	struct frame frame;
	struct packing packing;
	const char **global_names, **routine_names; /* by index */
	size_t *scratch_sizes;			    /* of each routine, without its callees */
	bool has_backtraces;
};

static inline const char *global_name(const struct emitter *emitter, const struct variable *global)
{
	return emitter->global_names[global->index];
}

static inline const char *routine_name(const struct emitter *emitter, const struct routine *routine)
{
	return emitter->routine_names[routine->index];
}

/* frame.c */
const char *c_type(enum value_type type);
const char *new_name(struct emitter *emitter, const char *prefix);
const char *jump_to(struct label *label);
void put_label_if_used(struct emitter *emitter, const struct label *label);
void leave_if(struct emitter *emitter, const char *condition);
void set_site(struct emitter *emitter, const struct node *node);
/* Writes a call that can fail, as a statement or into a temporary of `type`. */
struct c_value call_checked(struct emitter *emitter, const struct node *node, enum value_type type,
			    const char *code);
void need_locks(struct emitter *emitter);
void take_string(struct emitter *emitter);
void reset_scratch(struct emitter *emitter);
void release_strings(struct emitter *emitter);
struct c_value into_temporary(struct emitter *emitter, struct c_value value);
/* The same, with a name that tells which function gave the value, if `node` is a call. */
struct c_value into_result(struct emitter *emitter, const struct node *node, struct c_value value);
/* The code of a number for the very next line, which spares a temporary that was just made. */
const char *last_use(struct emitter *emitter, struct c_value value);
/* The same value, whatever is written from now on. */
struct c_value pin(struct emitter *emitter, struct c_value value);
/* Names a variable, after taking the locks if it needs them. */
const char *variable_code(struct emitter *emitter, const struct variable *variable);

/* expressions.c */
struct c_value number_value(int64_t number);
struct c_value default_value(enum value_type type);
const char *operand(struct c_value value);
/* A literal is truncated to MAXSTRINGLEN, like any other string. */
size_t literal_length(const struct emitter *emitter, const struct node *string);
const char *literal_text(const struct emitter *emitter, const struct node *string);
struct c_value emit_value(struct emitter *emitter, const struct node *node);
/* For an expression whose value is not used. */
void emit_effects(struct emitter *emitter, const struct node *node);
/* Evaluates the kids of `node` from `first` on, and then `last` unless it is NULL. */
value_list emit_values(struct emitter *emitter, const struct node *node, size_t first,
		       const struct node *last);
struct c_value combine(struct emitter *emitter, const struct node *node, struct c_value left,
		       struct c_value right);
struct c_value read_variable(struct emitter *emitter, const struct variable *variable);
/* SP_VALUES(...) of the first `count`. */
struct c_value pack_values(struct emitter *emitter, const value_list *values, size_t count);

/* places.c */
struct lvalue {
	const struct variable *variable;
	struct c_value keys; /* of an array's element */
	unsigned int given;  /* a bit for each key that is not a wildcard */
	value_list each_key;
};

/* Evaluates the keys of "x" or "x[...]", and then `last` into *last_value unless it is NULL. */
struct lvalue emit_lvalue(struct emitter *emitter, const struct node *node, const struct node *last,
			  struct c_value *last_value);
void pin_lvalue(struct emitter *emitter, struct lvalue *lvalue);
struct c_value read_aggregate(struct emitter *emitter, const struct lvalue *lvalue);
void store_variable(struct emitter *emitter, const struct node *name, struct c_value value);
struct c_value emit_element(struct emitter *emitter, const struct node *node);
struct c_value emit_membership(struct emitter *emitter, const struct node *node);
struct c_value emit_extractor(struct emitter *emitter, const struct node *node);
struct c_value emit_assignment(struct emitter *emitter, const struct node *node, bool is_used);
void emit_delete(struct emitter *emitter, const struct node *node);

/* calls.c */
struct c_value emit_call(struct emitter *emitter, const struct node *call, bool is_used);
/* Makes the calls of a statement that may want to sleep before the statement takes the locks. */
void call_before_locking(struct emitter *emitter, const struct node *statement);

/* statements.c and loops.c */
void emit_statement(struct emitter *emitter, const struct node *node);
/* For a statement that has a pair of braces to itself. */
void emit_body(struct emitter *emitter, const struct node *node);
struct c_value emit_condition(struct emitter *emitter, const struct node *node);
/* The fewest statements that running it takes. Loops charge for themselves. */
size_t least_actions(const struct node *node);
void charge_actions(struct emitter *emitter, const struct node *body, size_t extra);
void emit_loop(struct emitter *emitter, const struct node *loop);
void emit_foreach(struct emitter *emitter, const struct node *loop);

/* routines.c */
const char *parameter_name(const struct variable *parameter);
void emit_declaration(struct emitter *emitter, const struct routine *routine);
void emit_routine(struct emitter *emitter, const struct routine *routine);

/* embedded.c */
bool has_embedded_c(const struct program *program);
void emit_embedded_preamble(struct emitter *emitter);
void emit_embedded_declaration(struct emitter *emitter, const struct routine *routine);
/* Returns the C that runs the current function's code, and notes the scratch that it needs. */
const char *emit_embedded_call(struct emitter *emitter);
void emit_embedded_code(struct emitter *emitter);

/* globals.c and tables.c */
void emit_globals(struct emitter *emitter);
/* Returns the members of sp_script for which it has defined something of the same name. */
string_list emit_global_tables(struct emitter *emitter);
void emit_script_tables(struct emitter *emitter);
/* The names of the providers that have points. */
string_list point_providers(const struct program *program);

/* scratch.c. It is known once every routine has been emitted. */
size_t handler_scratch_size(const struct emitter *emitter);

#endif
