/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sending tables to the module. Each call gives the table's number. */
#ifndef SPILE_STAPRUN_STACKS_UPLOAD_H
#define SPILE_STAPRUN_STACKS_UPLOAD_H

#include <spile/stack_protocol.h>
#include <stdint.h>

#include "runtime/core/unwind/symbols.h"
#include "runtime/staprun/module/link.h"

struct uploader {
	struct link *link;
	uint32_t count;
	uint64_t bytes;
};

uint32_t upload_table(struct uploader *uploader, enum sp_table_kind kind, const void *table,
		      size_t size);
uint32_t upload_symbols(struct uploader *uploader, const struct sp_symbol_table *table,
			bool demangled);

#endif
