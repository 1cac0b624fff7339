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

/* A register's value as the C type of `format`. */
sp_long sp_syscall_cast(enum sp_syscall_format format, u64 value);
bool sp_syscall_format_is_long(enum sp_syscall_format format);

/* The name of a constant, or the names of flags, for a format whose view is NAMED. */
void sp_put_constant(struct sp_writer *writer, enum sp_syscall_format format, sp_long value);

/* What an argument of that format would show in the current task. */
void sp_put_pointed_to(struct sp_writer *writer, enum sp_syscall_format format, u64 address,
		       u64 length);

void sp_put_signal_set(struct sp_writer *writer, u64 set);

/* The rest read user memory. If they cannot, they write nothing and return false. */

/* A C string, or its first `limit` bytes. */
bool sp_put_user_string(struct sp_writer *writer, u64 address, u64 limit);
/* The start of a buffer, as text with C's escapes or as binary data with hexadecimal ones. */
bool sp_put_user_buffer(struct sp_writer *writer, u64 address, u64 size, bool is_binary);
bool sp_put_user_strings(struct sp_writer *writer, u64 vector, u8 word_size);
bool sp_put_socket_address(struct sp_writer *writer, u64 address, u32 length);
bool sp_put_structure(struct sp_writer *writer, const struct sp_syscall *call,
		      enum sp_syscall_format format, u64 address);

#endif
