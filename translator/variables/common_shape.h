/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives the reading of most numbers one shape of tree, so that sites differ only in literals. */
#ifndef SPILE_VARIABLES_COMMON_SHAPE_H
#define SPILE_VARIABLES_COMMON_SHAPE_H

#include "translator/syntax/ast.h"

/* The same number, as a call of __located(). It takes `number` apart. */
struct node *in_common_shape(struct node *number);

/* Does that to each load within an expression, which then takes fewer calls. */
struct node *with_common_loads(struct node *tree);

/* What in_common_shape() gave, as a part of __located_text()'s pattern. NULL if it has no such
 * form. */
const char *common_shape_pattern(const struct node *shaped);

#endif
