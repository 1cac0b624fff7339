/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the grammar's actions call to build the tree. They report faults and carry on. */
#ifndef SPILE_SYNTAX_ACTIONS_H
#define SPILE_SYNTAX_ACTIONS_H

#include "translator/syntax/parser.h"

/* actions_expression.c */
node_list append_node(node_list list, struct node *node);
struct node *make_negative_literal(const struct token *number);
struct node *join_strings(struct parser *parser, struct node *left, const struct node *right);
struct node *make_name(const struct token *name);
struct node *make_variable(const struct token *name);
struct node *make_target(const struct token *name);
struct node *make_embedded(const struct token *code);
struct node *make_member(struct node *base, const struct token *name);
struct node *make_pretty(struct node *operand, struct span span, size_t dollars);
struct node *make_call(enum node_kind kind, const struct token *name, node_list arguments);
struct node *make_keyed(enum node_kind kind, struct span span, struct node *base, node_list keys);
struct node *lone_key(const struct token *bracket, node_list keys);
struct node *make_unary(const struct token *sign, enum opcode op, struct node *operand);
struct node *make_postfix(struct node *operand, const struct token *sign);
struct node *make_assignment(const struct parser *parser, struct node *left,
			     const struct token *sign, struct node *right);
struct node *make_binary(struct node *left, const struct token *sign, struct node *right);

/* actions_statement.c. A name brings its sort direction in `number`. */
struct node *append_statement(struct node *block, struct node *statement);
struct node *loop_add_key(struct node *loop, struct node *name); /* NULL starts a loop */
struct node *loop_bind_value(struct node *loop, struct node *name);
struct node *loop_over(struct node *loop, struct node *base, const struct token *aggregate,
		       int direction);
struct node *finish_foreach(const struct token *keyword, struct node *loop, struct node *limit,
			    struct node *body);

/* actions_definition.c */
point_list make_point(const struct token *name, struct node *argument);
point_list join_points(point_list left, point_list right);
point_list brace_points(point_list points);
point_list extend_points(struct parser *parser, point_list heads, point_list tails);
point_list qualify_points(point_list points, const struct token *mark, struct node *condition);
struct probe *name_alias(struct probe *alias, point_list names, const struct token *sign);
void add_probe(struct parser *parser, const struct token *keyword, struct probe *probe,
	       point_list points, struct node *body, struct node *second_body);
void add_global(struct parser *parser, bool is_private, const struct token *name, bool wraps,
		const struct node *size, struct node *initial);
bool last_global_is_private(const struct parser *parser);
struct function *add_parameter(struct function *function, struct parameter parameter);
int64_t checked_priority(const struct node *priority);
void add_function(struct parser *parser, struct function *function, bool is_private,
		  const struct token *name, enum value_type type, int64_t priority,
		  struct node *body);

#endif
