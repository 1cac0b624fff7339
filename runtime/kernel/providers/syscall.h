/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What handlers of system calls can ask. */
#ifndef SPILE_KERNEL_PROVIDERS_SYSCALL_H
#define SPILE_KERNEL_PROVIDERS_SYSCALL_H

#include "../provider.h"
#include "../arch/syscalls.h"

/* The event's call; or NULL, with no error, in another kind of probe. */
const struct sp_syscall *sp_syscall_of(const struct sp_context *c);

/* An argument, cut to its type. `index` is below SP_SYSCALL_ARGUMENTS. */
sp_long sp_syscall_argument(const struct sp_syscall *call, unsigned int index);

/* For tapset/syscalls.stp. */

sp_string sp_syscall_name(struct sp_context *c, sp_long number);
sp_long sp_syscall_num(struct sp_context *c, sp_string name);
sp_long sp_syscall_current_number(struct sp_context *c);
sp_long sp_syscall_registers(struct sp_context *c);
sp_long sp_task_syscall_number(struct sp_context *c);
sp_string sp_syscall_current_name(struct sp_context *c);
sp_long sp_syscall_value(struct sp_context *c, sp_long index);
sp_long sp_syscall_result(struct sp_context *c);
sp_long sp_syscall_result_format(struct sp_context *c);
void sp_syscall_set_value(struct sp_context *c, sp_long index, sp_long value);
void sp_syscall_set_result(struct sp_context *c, sp_long value);
sp_string sp_syscall_argstr(struct sp_context *c);
sp_string sp_syscall_text(struct sp_context *c, sp_long index);
sp_string sp_syscall_unquoted(struct sp_context *c, sp_long address);
sp_string sp_socket_address_part(struct sp_context *c, sp_long address, sp_long length,
				 sp_long part);

#endif
