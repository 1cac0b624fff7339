/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Trees that go through a global's elements, for the probes that pass 2 generates. */
#ifndef SPILE_SEMANTICS_ELEMENTS_H
#define SPILE_SEMANTICS_ELEMENTS_H

#include "translator/semantics/program.h"

/* A foreach over the array. Within `body`, the other three refer to the element at hand. */
struct node *loop_over_elements(struct variable *global, struct node *body);

struct node *key_name(const struct variable *global, size_t index);
struct node *element_of(struct variable *global); /* of a scalar, the global itself */
struct node *extract_from(struct variable *global, const char *extractor);
struct node *name_of_global(struct variable *global);

#endif
