/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A system call in progress, in terms that are the same for every architecture and word size. */
#ifndef SPILE_KERNEL_PROVIDERS_SYSCALL_H
#define SPILE_KERNEL_PROVIDERS_SYSCALL_H

#include "../provider.h"
#include <spile/syscalls/formats.h>

enum sp_syscall_row {
	SP_SYSCALL_UNKNOWN,
#define CALL_GIVING(result, name, ...) SP_SYSCALL_##name,
#include <spile/syscalls/table.h>
	SP_SYSCALL_ROWS
};

struct sp_syscall_description {
	const char *name;
	u8 result;			      /* enum sp_syscall_result */
	u8 formats[SP_SYSCALL_ARGUMENTS + 1]; /* enum sp_syscall_format */
};

extern const struct sp_syscall_description sp_syscalls[SP_SYSCALL_ROWS];

struct sp_syscall {
	long number;
	enum sp_syscall_row row;
	u8 word_size, time_size; /* of the task's pointers, and of a timespec's members */
	bool is_rearranged;	 /* the arguments are not one in each register */
	u64 arguments[SP_SYSCALL_ARGUMENTS];
};

/* The event's call; or NULL, with no error, in another kind of probe. */
const struct sp_syscall *sp_syscall_of(const struct sp_context *c);

/* An argument, cut to its type. `index` is below SP_SYSCALL_ARGUMENTS. */
sp_long sp_syscall_argument(const struct sp_syscall *call, unsigned int index);

/* For tapset/syscalls.stp. */

sp_string sp_syscall_name(struct sp_context *c, sp_long number);
sp_long sp_syscall_num(struct sp_context *c, sp_string name);
sp_long sp_syscall_current_number(struct sp_context *c);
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

/* The architecture's descriptor implements the rest, for the current task. */

enum sp_syscall_row sp_syscall_row_of(long number);
long sp_syscall_number_of(enum sp_syscall_row row); /* -1 if it has none */
/* Sets the number and row, which is cheap. */
void sp_syscall_identify(struct sp_syscall *call, struct pt_regs *regs, bool is_return);
void sp_syscall_read_arguments(struct sp_syscall *call, struct pt_regs *regs);
void sp_syscall_write_argument(struct sp_syscall *call, struct pt_regs *regs, unsigned int index);

#endif
