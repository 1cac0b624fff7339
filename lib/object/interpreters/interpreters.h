/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recognises the interpreter in a program or library, for script frames. */
#ifndef SPILE_OBJECT_INTERPRETERS_INTERPRETERS_H
#define SPILE_OBJECT_INTERPRETERS_INTERPRETERS_H

#include "formats/interpreter_table.h"
#include "formats/symbol_table.h"
#include "lib/object/object.h"
#include "lib/util/buffer.h"

/* Appends its struct sp_interpreter_table to an empty buffer. False if it has no interpreter. */
bool object_interpreter_table(struct object *object, struct buffer *table);

/* False if an object with these symbols has no interpreter, so that its file need not be read. */
bool may_have_interpreter(const struct sp_symbol_table *symbols);

#endif
