/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sending tables to the module, and binding them to its objects. */
#ifndef SPILE_LOADER_STACKS_UPLOAD_H
#define SPILE_LOADER_STACKS_UPLOAD_H

#include "formats/stack_protocol.h"
#include <stdint.h>

#include "formats/symbol_table.h"
#include "loader/module/transport.h"

struct uploader {
	struct transport *transport;
	uint32_t count;
	uint64_t bytes;
};

/* These two return the table's number. */
uint32_t upload_table(struct uploader *uploader, enum sp_table_kind kind, const void *table,
		      size_t size);
uint32_t upload_symbols(struct uploader *uploader, const struct sp_symbol_table *table,
			bool demangled);

void upload_binding(struct uploader *uploader, uint32_t object, struct sp_object_binding binding);
/* Has the module register a file. It ignores a hint unless it preloads for all processes. */
void upload_preload_request(struct uploader *uploader, const char *path);
void upload_preload_hint(struct uploader *uploader, const char *path);
/* Tells the module that tables are still being compiled, so that processes go on waiting. */
void upload_heartbeat(struct uploader *uploader);

#endif
