/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pieces from which the text of a system call's arguments is made. */
#ifndef SPILE_KERNEL_PROVIDERS_SYSCALL_TEXT_H
#define SPILE_KERNEL_PROVIDERS_SYSCALL_TEXT_H

#include "syscall.h"
#include "../../core/writer.h"

static inline void sp_put_text(struct sp_writer *writer, const char *text)
{
	sp_put(writer, text, strlen(text));
}

static inline void sp_put_number(struct sp_writer *writer, const char *format, sp_long number)
{
	sp_put_format(writer, format, SP_VALUES({ .number = number }));
}

/* The name of a constant, or the names of flags, for a format whose view is NAMED. */
void sp_put_constant(struct sp_writer *writer, enum sp_syscall_format format, sp_long value);

/* What an argument of that format would show in the current task. */
void sp_put_pointed_to(struct sp_writer *writer, enum sp_syscall_format format, u64 address,
		       u64 length);

/*
 * These three read user memory, and write nothing and return false if they cannot. This one quotes
 * `length` bytes, or a C string if that is -1, and shows at most `limit` of them.
 */
bool sp_put_quoted(struct sp_writer *writer, u64 address, s64 length, u64 limit);
bool sp_put_socket_address(struct sp_writer *writer, u64 address, u32 length);
bool sp_put_structure(struct sp_writer *writer, const struct sp_syscall *call,
		      enum sp_syscall_format format, u64 address);

#endif
