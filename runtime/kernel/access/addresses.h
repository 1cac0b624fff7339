/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points that say where objects were loaded, for the addresses of their variables. */
#ifndef SPILE_KERNEL_ACCESS_ADDRESSES_H
#define SPILE_KERNEL_ACCESS_ADDRESSES_H

#include "../provider.h"

sp_long sp_kernel_anchor(struct sp_context *c);
sp_long sp_this_cpu(struct sp_context *c, sp_long offset);
sp_long sp_module_symbol(struct sp_context *c, sp_string module, sp_string symbol);

/*
 * Where a file's first byte would be in the current process, if all of it were mapped as its code
 * is. The first is for the file that a uprobe's handler runs in.
 */
sp_long sp_probed_file(struct sp_context *c);
sp_long sp_mapped_file(struct sp_context *c, sp_string name, sp_long size, sp_long code_offset);

static inline bool sp_is_named(const char *name, sp_string wanted)
{
	return !strncmp(name, wanted.bytes, wanted.length) && !name[wanted.length];
}

#endif
