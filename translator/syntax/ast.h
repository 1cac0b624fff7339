/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The syntax tree. Statements and expressions share one node type, so that one walker copies,
 * compares and visits them all. Everything lives in the arena.
 */
#ifndef SPILE_SYNTAX_AST_H
#define SPILE_SYNTAX_AST_H

#include "translator/diagnostic.h"

enum value_type {
	TYPE_UNKNOWN, /* not inferred yet, or no value */
	TYPE_LONG,
	TYPE_STRING,
	TYPE_STATS,
};

/* Each comment lists the node's kids; a kid in (parentheses) may be NULL. */
enum node_kind {
	NODE_NUMBER,	  /* `number` */
	NODE_STRING,	  /* `text`, with escapes decoded, and `number` bytes of it */
	NODE_NAME,	  /* `text`: a variable or an array */
	NODE_UNARY,	  /* `op`; operand. Increments are unary */
	NODE_BINARY,	  /* `op`; left, right */
	NODE_ASSIGN,	  /* `op` is OP_NONE for "=", OP_ADD for "+=", ...; target, value */
	NODE_CONDITIONAL, /* condition, then, else */
	NODE_CALL,	  /* `text`; arguments... The print family are calls too */
	NODE_INDEX,	  /* base, keys...: of an array, a histogram or a target expression */
	NODE_IN,	  /* array, keys... */
	NODE_WILDCARD,	  /* "*" in place of a key */
	NODE_OPERATOR,	  /* `text` such as "@count" or "@cast"; arguments... */
	NODE_EMBEDDED,	  /* `text`: C, as an expression, a function body or at top level */
	NODE_TARGET,	  /* `text` such as "$fd" or "$$parms" */
	NODE_MEMBER,	  /* `text`; base: base->text */
	NODE_ADDRESS,	  /* operand: &operand */
	NODE_PRETTY,	  /* `number` is 1 for a "$" suffix and 2 for "$$"; operand */
	NODE_INVALID,	  /* `problem`, which is reported only if the node is not dropped */

	NODE_BLOCK,   /* statements... An expression stands as a statement as it is */
	NODE_IF,      /* condition, then, (else) */
	NODE_FOR,     /* (start), (condition), (step), body */
	NODE_WHILE,   /* condition, body */
	NODE_FOREACH, /* `order`; see enum foreach_kid */
	NODE_TRY,     /* body, (name of the message), handler */
	NODE_DELETE,  /* target; then, if pass 2 made it, an empty array to move the elements to */
	NODE_RETURN,  /* (value) */
	NODE_NEXT,
	NODE_BREAK,
	NODE_CONTINUE,
};

enum foreach_kid {
	FOREACH_VALUE, /* (a name) */
	FOREACH_BASE,  /* a name, a histogram, or a NODE_INDEX of a name for a slice */
	FOREACH_LIMIT, /* (an expression) */
	FOREACH_BODY,
	FOREACH_KEYS, /* the first of the names of the keys */
};

enum opcode {
	OP_NONE,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_MODULO,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_SHIFT_RIGHT_UNSIGNED, /* ">>>" */
	OP_BIT_AND,
	OP_BIT_OR,
	OP_BIT_XOR,
	OP_AND,
	OP_OR,
	OP_CONCATENATE,
	OP_LESS,
	OP_LESS_EQUAL,
	OP_GREATER,
	OP_GREATER_EQUAL,
	OP_EQUAL,
	OP_NOT_EQUAL,
	OP_MATCH,
	OP_NOT_MATCH,
	OP_ACCUMULATE, /* "<<<", in a NODE_ASSIGN */
	OP_PLUS,
	OP_NEGATE,
	OP_NOT,
	OP_COMPLEMENT,
	OP_PRE_INCREMENT,
	OP_PRE_DECREMENT,
	OP_POST_INCREMENT,
	OP_POST_DECREMENT,
};

struct foreach_order {
	int direction;	       /* 1 ascending, -1 descending */
	unsigned int column;   /* 0 for the value, else a key from 1 */
	const char *aggregate; /* such as "@sum", or NULL */
};

typedef VECTOR(struct node *) node_list;

struct node {
	enum node_kind kind;
	enum opcode op;
	struct span span; /* of the token that stands for it: the operator, name or keyword */
	node_list kids;
	const char *text;
	int64_t number;
	const struct foreach_order *order; /* NULL if unsorted */
	struct diagnostic *problem;

	/* Left by later stages. */
	enum value_type type;
	void *meaning; /* what the node refers to; translator/semantics defines it by kind */
};

struct component {
	const char *name;      /* may hold "*" and "**"; braces are already expanded */
	struct node *argument; /* a NODE_NUMBER, a NODE_STRING or NULL */
	struct span span;
};

struct probe_point {
	VECTOR(struct component) components;
	bool optional;	 /* "?" or "!" */
	bool sufficient; /* "!" */
	bool from_braces;
	struct node *condition; /* "if (...)", or NULL */
	struct span span;
};

typedef VECTOR(struct probe_point *) point_list;

/* A probe, or an alias if it has names. */
struct probe {
	point_list names;
	point_list points;
	struct node *body;     /* an alias's prologue, or NULL if it has only an epilogue */
	struct node *epilogue; /* or NULL */
	bool shuns_wildcards;  /* a second name for an event, which "*" must not count twice */
	struct span span;
};

struct parameter {
	const char *name;
	enum value_type type;
	struct span span;
};

struct function {
	const char *name;
	enum value_type type;
	VECTOR(struct parameter) parameters;
	int64_t priority; /* overloads are tried from the lowest up */
	bool is_private;
	/* A NODE_BLOCK, a NODE_EMBEDDED, or the NODE_OPERATOR @runtime("entry", "trait"...). */
	struct node *body;
	struct span span;
};

typedef VECTOR(const struct function *) function_list;

struct global {
	const char *name;
	struct node *initial; /* a literal, or NULL */
	int64_t size;	      /* as declared, or 0 */
	bool wraps;
	bool is_private;
	struct span span;
};

struct script {
	const struct source *source;
	VECTOR(struct probe *) probes;
	VECTOR(struct probe *) aliases;
	VECTOR(struct function *) functions;
	VECTOR(struct global *) globals;
	node_list embedded;
};

typedef VECTOR(struct script *) script_list;

/* The kids follow `count`. */
struct node *node_new(enum node_kind kind, struct span span, size_t count, ...);
struct node *node_number(struct span span, int64_t value);
struct node *node_string(struct span span, const char *text);
struct node *node_name(struct span span, const char *name);
struct node *node_binary(struct span span, enum opcode op, struct node *left, struct node *right);
struct node *node_call(struct span span, const char *function, size_t count, ...);
struct node *node_invalid(struct span span, struct diagnostic *problem);
struct node *node_clone(const struct node *node);		    /* deep; NULL gives NULL */
bool node_equal(const struct node *left, const struct node *right); /* spans do not count */
bool same_order(const struct foreach_order *left, const struct foreach_order *right);
bool node_is_operator(const struct node *node, const char *name);
bool node_is_statement(const struct node *node);
int64_t default_priority(const struct source *source); /* the user's functions come first */
const char *opcode_text(enum opcode op);
const char *probe_point_text(const struct probe_point *point); /* without "?", "!" or "if" */

#endif
