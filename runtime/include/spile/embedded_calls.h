/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime's side of <spile/embedded.h>. */
#ifndef SPILE_EMBEDDED_CALLS_H
#define SPILE_EMBEDDED_CALLS_H

#include <spile/context.h>

struct pt_regs;

/* NULL if the event has none. */
struct pt_regs *sp_embedded_registers(const struct sp_context *c);

/* Copies a string, with a NUL, to the `size` bytes at `to`. */
void sp_embedded_copy(struct sp_context *c, char *to, sp_u32 size, sp_string string);

/* The same as a temporary. It can fail, and then gives "". */
const char *sp_embedded_text(struct sp_context *c, sp_u32 size, sp_string string);

/* Copies a function's result. */
void sp_embedded_return(char *to, const char *text, sp_u32 size);

/* Prints with the kernel's conversions. */
void sp_embedded_printf(struct sp_context *c, const char *format, ...);
void sp_embedded_warn(struct sp_context *c, const char *format, ...);

/* These can fail. The second copies at most `size` bytes, of which the last is a NUL. */
sp_u64 sp_embedded_read(struct sp_context *c, bool is_user, sp_u64 address, sp_long size);
void sp_embedded_read_string(struct sp_context *c, char *to, sp_u64 address, sp_long size);
/* Without `to`, this only checks that the bytes can be read. */
void sp_embedded_read_bytes(struct sp_context *c, void *to, sp_u64 address, sp_size size);
void sp_embedded_write(struct sp_context *c, bool is_user, sp_u64 address, sp_long size,
		       sp_long value);

/* As the kernel's copy_from_user() and strncpy_from_user(), in any context. */
unsigned long sp_embedded_copy_from_user(struct sp_context *c, void *to, const void *from,
					 sp_size size);
long sp_embedded_string_from_user(struct sp_context *c, char *to, const char *from, long size);

#endif
