/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From enumerators to their values, and back. */
#ifndef SPILE_VARIABLES_ENUMERATORS_H
#define SPILE_VARIABLES_ENUMERATORS_H

#include "translator/variables/lowering.h"

/* The one that the source code at `place` would mean. `place` may be NULL. */
bool find_enumerator_at(const struct code_place *place, const char *name, int64_t *value);

/* "NAME" or "NAME@FILE": at `place` if that is not NULL, and else anywhere in the object. */
bool find_enumerator(struct debuginfo *info, const struct code_place *place, const char *text,
		     int64_t *value);

/* A string: the name of the enumerator of `type` that equals `number`, or else its digits. */
struct node *enumerator_name(struct lowering *lowering, const struct ctype *type,
			     struct node *number);

#endif
