/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points for the registers of an event, and for the arguments that they hold. */
#ifndef SPILE_KERNEL_ACCESS_REGISTERS_H
#define SPILE_KERNEL_ACCESS_REGISTERS_H

#include "../provider.h"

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

/* The event's registers, or NULL with an error raised. */
struct pt_regs *sp_require_registers(struct sp_context *c);

/* arguments.c. A size is as in memory.h, or else 1 for a long and -1 for a signed one. */
sp_long sp_event_argument(struct sp_context *c, sp_long index);
sp_long sp_call_argument(struct sp_context *c, sp_long number, sp_long size);
void sp_set_call_argument(struct sp_context *c, sp_long number, sp_long size, sp_long value);
void sp_regparm(struct sp_context *c, sp_long count);
sp_long sp_returnval(struct sp_context *c);

#endif
