/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An object's DWARF line programs, as one table that the kernel can search. */
#ifndef SPILE_OBJECT_LINES_H
#define SPILE_OBJECT_LINES_H

#include "lib/object/object.h"
#include "lib/util/buffer.h"
#include "formats/line_table.h"

/*
 * Appends a struct sp_line_table, from the disk cache if it can; false without debug information.
 * Rows are keyed by file offset or, if `origin` is not 0, by distance from that address.
 */
bool object_line_table(struct object *object, uint64_t origin, struct buffer *table);

/* `table` may be empty. Its rows must all lie below those of `part`. */
void line_table_append(struct buffer *table, const struct sp_line_table *part);

#endif
