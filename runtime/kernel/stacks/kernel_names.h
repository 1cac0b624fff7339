/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names for kernel addresses, from the kernel's own symbols, and the text that a name is given. */
#ifndef SPILE_KERNEL_STACKS_KERNEL_NAMES_H
#define SPILE_KERNEL_STACKS_KERNEL_NAMES_H

#include <linux/kallsyms.h>

#include "../provider.h"
#include <spile/stack_protocol.h>

struct sp_name {
	u64 address;
	const char *function; /* or NULL */
	const char *object;   /* a path, a module or "kernel"; or NULL */
	u64 offset;	      /* in the function; without one, in the object */
	u64 size;
};

/* The name's texts point into `buffer`. */
void sp_name_kernel_address(u64 address, bool is_exact, char buffer[KSYM_SYMBOL_LEN],
			    struct sp_name *name);

/* These give temporaries, as symname() and symdata() do. */
sp_string sp_name_as_function(struct sp_context *c, const struct sp_name *name);
sp_string sp_name_as_data(struct sp_context *c, const struct sp_name *name);
sp_string sp_name_printf(struct sp_context *c, const char *format, ...) __printf(2, 3);

/*
 * One line of sprint_backtrace(). As snprintf(), it returns the length that the whole would have.
 */
size_t sp_name_as_line(const struct sp_name *name, char *line, size_t size);

#endif
