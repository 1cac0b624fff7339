/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Identifies an object by its contents. */
#ifndef SPILE_OBJECT_IDENTITY_H
#define SPILE_OBJECT_IDENTITY_H

#include "lib/object/object.h"
#include "lib/util/buffer.h"

/* Appends its build ID or, if it has none, a digest of the whole file. */
void object_identity(const struct object *object, struct buffer *identity);

#endif
