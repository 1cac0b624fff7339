/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The built-in @operators and the print family, and the shapes that their arguments must have. */
#ifndef SPILE_SYNTAX_OPERATORS_H
#define SPILE_SYNTAX_OPERATORS_H

#include "translator/syntax/ast.h"

bool is_operator(const char *name); /* with its "@" */
bool is_guru_operator(const char *name);
bool is_sorting_operator(const char *name);
bool is_histogram(const struct node *node);
bool is_print_function(const char *name);
bool is_print_call(const struct node *node);

struct diagnostic *unknown_operator(struct span span, const char *name);
/* What is wrong with a NODE_OPERATOR, or with a NODE_CALL of the print family; or NULL. */
struct diagnostic *check_arguments(const struct node *node);

#endif
