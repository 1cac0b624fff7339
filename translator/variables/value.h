/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A value in the traced code, described by its type and by where its bits are. Stepping to a member
 * or an element only changes the description; code is made when it is read or written. A step that
 * fails leaves a problem in the value, which later steps pass on.
 */
#ifndef SPILE_VARIABLES_VALUE_H
#define SPILE_VARIABLES_VALUE_H

#include "translator/variables/scope.h"
#include "translator/variables/tree.h"

enum piece_kind {
	PIECE_MISSING,	/* optimised out, unless it has a `failure` */
	PIECE_MEMORY,	/* at the address `node` */
	PIECE_REGISTER, /* in `register_number`, from bit `shift` */
	PIECE_COMPUTED, /* the result of `node` */
	PIECE_POINTER,	/* a pointer that was optimised out, though `pointee` was not */
};

#define PIECE_WHOLE UINT64_MAX

struct piece {
	enum piece_kind kind;
	uint64_t bit_size; /* or PIECE_WHOLE */
	struct node *node; /* cloned at each use */
	int register_number;
	unsigned int shift;
	const struct value *pointee;
	const char *failure; /* what its DWARF location uses that cannot be evaluated; or NULL */
};

typedef VECTOR(struct piece) piece_list;

/* A test at run time of whether a value exists. Reading the value without it raises an error. */
struct guard {
	struct node *condition; /* NULL if it always does; cloned at each use */
	const char *complaint;	/* follows the value's name in the error */
	bool is_doubtful; /* the test is known to fail at times, so -L and @defined leave it out */
};

struct value {
	struct span span;
	const char *name;	  /* for messages, such as "$file->f_mode" */
	const struct ctype *type; /* NULL for a plain value of the script's: one computed piece */
	piece_list pieces;
	uint64_t bit_offset;   /* into the pieces */
	unsigned int bit_size; /* of a bit-field, else 0 */
	bool in_user_space;    /* its memory is, and so is what it points to */
	bool is_per_cpu;       /* its address is the kernel's offset into each CPU's data */
	bool is_cast;	       /* it is just @cast(...), which "&" leaves as it is */
	bool is_script_value;  /* a script's own number, even though it has a type */
	bool ignores_faults;   /* reading a bad address gives 0 */
	bool is_raw_float;     /* it reads as its own bits, and not as those of a double */
	struct guard guard;
	const struct code_place *place; /* where the bounds of its arrays are evaluated, or NULL */
	struct node
		*descriptor; /* the address of an array's descriptor, once that has been followed */
	int pointer_depth, calls_considered; /* these two bound the evaluation of its location */
	struct debuginfo *probed; /* the program whose code the handler runs at, or NULL */
	const struct scope_variable *provided; /* if it is all of a provider's variable */
	struct diagnostic *problem;
	struct diagnostic
		*untyped_because; /* of a plain value: the problem if it is stepped from */
};

struct value value_of_node(struct node *node);
/* These keep the name, the span and the address space of `origin`. */
struct value value_computed(struct value origin, const struct ctype *type, struct node *node);
struct value value_in_memory(struct value origin, const struct ctype *type, struct node *address);
struct value value_fail(struct value origin, const char *tag, const char *format, ...)
	PRINTF_LIKE(3, 4);

struct value value_fail_untyped(struct value value);

/* Suggests the one of `names` that is nearest to `name`, or lists some, each after `prefix`. */
void hint_at_names(struct diagnostic *problem, const char *name, const string_list *names,
		   const char *prefix);

/* Pointers and references are followed as need be. */
struct value value_member(struct value value, const char *name);
struct value value_field(struct value record, const struct ctype_member *member);
struct value value_element(struct value value, struct node *index); /* NULL is the first */
struct value value_array_data(struct value value); /* follows the descriptor, if there is one */
struct value value_pointee(struct value pointer);
struct value value_referent(struct value value); /* `value` itself, unless it is a reference */
struct value value_address(struct value value);

/* Whether the variant that `member` belongs to is the one that `record` holds now. */
struct node *value_holds_variant(struct value record, const struct ctype_member *member);

void value_add_guard(struct value *value, struct guard guard);
/* `node`, evaluated only if the value's guard holds. */
struct node *value_guarded(const struct value *value, struct node *node);

/* NULL if it is not in memory. */
struct node *value_address_node(const struct value *value);
bool value_is_optimised_out(const struct value *value); /* all of it */

/* A number: floats become a double's bits and arrays their address. Or a NODE_INVALID. */
struct node *value_read(struct value value);

/*
 * An expression that stores `number` and yields it. `address` stands for the value's own where that
 * is evaluated first; see lowering_pin(). It may be NULL.
 */
struct node *value_write(struct value value, struct node *address, struct node *number);

#endif
