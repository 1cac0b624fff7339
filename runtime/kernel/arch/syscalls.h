/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A system call in progress, in terms that are the same for every architecture and word size. */
#ifndef SPILE_KERNEL_ARCH_SYSCALLS_H
#define SPILE_KERNEL_ARCH_SYSCALLS_H

#include <linux/ptrace.h>
#include <linux/sched.h>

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

struct sp_syscall_id {
	long number;
	enum sp_syscall_row row;
};

struct sp_syscall {
	long number;
	enum sp_syscall_row row;
	u8 word_size, time_size; /* of the task's pointers, and of a timespec's members */
	bool is_rearranged;	 /* the arguments are not one in each register */
	bool has_short_ids;	 /* user and group IDs have 16 bits */
	u64 arguments[SP_SYSCALL_ARGUMENTS];
};

/* -1 if it has none. */
long sp_syscall_number_of(enum sp_syscall_row row);

/* The architecture's descriptor implements the rest, for the current task. */

enum sp_syscall_row sp_syscall_row_of(long number);
extern const long sp_syscall_number_limit; /* above those of the kernel's own kind of task */
struct sp_syscall_id sp_syscall_identify(struct pt_regs *regs, bool is_return);
/* The call's number and row must be set. */
void sp_syscall_read_arguments(struct sp_syscall *call, struct pt_regs *regs);
void sp_syscall_write_argument(struct sp_syscall *call, struct pt_regs *regs, unsigned int index);

#endif
