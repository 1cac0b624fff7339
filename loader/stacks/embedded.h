/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables that a stored module carries. */
#ifndef SPILE_LOADER_STACKS_EMBEDDED_H
#define SPILE_LOADER_STACKS_EMBEDDED_H

#include "formats/stack_protocol.h"
#include <stdint.h>

#include "lib/object/tables.h"
#include "loader/module/module_file.h"

struct embedded_object {
	struct embedded_object *next;
	uint64_t build_id_offset;
	size_t identity_size;
	char *path, *identity;
	struct sp_unwind_table *unwind;
	struct sp_symbol_table *symbols;
};

/* Copies and checks them all. The list is to be freed even after an error. */
struct error *embedded_read(const struct module_file *module, struct embedded_object **list);
void embedded_free(struct embedded_object *list);

/* By the build ID in a file's first bytes, which spares opening it. NULL if none matches. */
const struct embedded_object *
embedded_find_by_head(const struct embedded_object *list,
		      const struct sp_object_description *description);
const struct embedded_object *embedded_find(const struct embedded_object *list,
					    const struct buffer *identity);

#endif
