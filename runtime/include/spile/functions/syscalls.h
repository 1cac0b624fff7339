/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tapset functions for system calls and their arguments. */
#ifndef SPILE_FUNCTIONS_SYSCALLS_H
#define SPILE_FUNCTIONS_SYSCALLS_H

#include <spile/context.h>

sp_string sp_syscall_name(struct sp_context *c, sp_long number);
sp_long sp_syscall_num(struct sp_context *c, sp_string name);
sp_long sp_syscall_current_number(struct sp_context *c);
sp_long sp_syscall_registers(struct sp_context *c);
sp_long sp_task_syscall_number(struct sp_context *c);
sp_string sp_syscall_current_name(struct sp_context *c);
sp_string sp_syscall_alias_name(struct sp_context *c);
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

/* errno_names.c */
sp_string sp_errno_str(struct sp_context *c, sp_long number);

/* constant_names.c */
sp_string sp_constant_name(struct sp_context *c, sp_string kind, sp_long value);
sp_string sp_structure_text(struct sp_context *c, sp_string kind, sp_long address, sp_long length);
sp_long sp_constant_value(struct sp_context *c, sp_string kind, sp_string name);

#endif
