/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the expressions that target variables are lowered to, with constants folded. */
#ifndef SPILE_VARIABLES_TREE_H
#define SPILE_VARIABLES_TREE_H

#include "translator/syntax/ast.h"

/* Each result takes the span of its first operand. */
struct node *tree_operate(struct node *left, enum opcode op, int64_t right);
struct node *tree_offset(struct node *address, uint64_t offset);
struct node *tree_choose(struct node *condition, struct node *then, struct node *otherwise);

/* The `width` bits of `value` from bit `shift`, extended to 64. */
struct node *tree_bits(struct node *value, unsigned int shift, unsigned int width, bool is_signed);

struct node *tree_register(struct span span, int number);

/* The problem of the first NODE_INVALID in `node`, or NULL. */
struct diagnostic *tree_problem(const struct node *node);

#endif
