/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tapset functions of runtime/kernel/access/, which read and write memory and registers.
 * `space` is an enum sp_space. A size is in bytes, and negative for a signed number.
 */
#ifndef SPILE_FUNCTIONS_ACCESS_H
#define SPILE_FUNCTIONS_ACCESS_H

#include <spile/context.h>

/* numbers.c. A peek gives 0 for a bad address. */
sp_long sp_read_number(struct sp_context *c, sp_long space, sp_long address, sp_long size);
sp_long sp_load_kernel(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_load_user(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_peek_kernel(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_peek_user(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_is_readable(struct sp_context *c, sp_long space, sp_long address, sp_long size);

/* locations.c; see <spile/location.h>. */
sp_long sp_located(struct sp_context *c, sp_long start, sp_long steps);
sp_string sp_located_text(struct sp_context *c, sp_string pattern);

/* stores.c. The first stores `width` bits at bit `shift` of the address, and gives `value`. */
sp_long sp_store_bits(struct sp_context *c, sp_long space, sp_long address, sp_long shift,
		      sp_long width, sp_long value);
void sp_store_text(struct sp_context *c, sp_long space, sp_long address, sp_long limit,
		   sp_string text);

/* strings.c. `limit` counts bytes read, and `shown` bytes of the result; 0 is no limit to that. */
sp_string sp_read_string(struct sp_context *c, sp_long space, sp_long address, sp_long limit);
sp_string sp_read_wide_string(struct sp_context *c, sp_long space, sp_long address,
			      sp_long unit_size);
sp_string sp_quote_string(struct sp_context *c, sp_long space, sp_long address, sp_long limit,
			  sp_long shown);
sp_string sp_quote_buffer(struct sp_context *c, sp_long space, sp_long address, sp_long size,
			  sp_long shown);

/* registers.c. Numbers are DWARF's for the kernel's own architecture. */
sp_long sp_register(struct sp_context *c, sp_long number);
sp_long sp_user_register(struct sp_context *c, sp_long number);
sp_long sp_write_register(struct sp_context *c, sp_long number, sp_long shift, sp_long width,
			  sp_long value);
sp_long sp_named_register(struct sp_context *c, sp_string name, sp_long is_signed);
sp_long sp_registers_valid(struct sp_context *c);
sp_long sp_user_word_size(struct sp_context *c);
sp_long sp_probing_32bit_app(struct sp_context *c);
void sp_print_regs(struct sp_context *c);

/* arguments.c. A size is as above, or else 1 for a long and -1 for a signed one. */
sp_long sp_event_argument(struct sp_context *c, sp_long index);
sp_long sp_call_argument(struct sp_context *c, sp_long number, sp_long size);
void sp_set_call_argument(struct sp_context *c, sp_long number, sp_long size, sp_long value);
void sp_regparm(struct sp_context *c, sp_long count);
sp_long sp_returnval(struct sp_context *c);

/* kernel_addresses.c and user_addresses.c */
sp_long sp_kernel_anchor(struct sp_context *c);
sp_long sp_this_cpu(struct sp_context *c, sp_long offset);
sp_long sp_module_symbol(struct sp_context *c, sp_string module, sp_string symbol);

/*
 * Where a file's first byte would be in the current process, if all of it were mapped as its code
 * is. The first is for the file that a uprobe's handler runs in.
 */
sp_long sp_probed_file(struct sp_context *c);
sp_long sp_mapped_file(struct sp_context *c, sp_string name, sp_long size, sp_long code_offset);

#endif
