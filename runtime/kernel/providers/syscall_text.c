// SPDX-License-Identifier: GPL-2.0-or-later
/* The arguments of a system call as text. What cannot be read is shown as its address. */
#include <linux/fcntl.h>
#include <linux/socket.h>
#include <asm/socket.h>

#include "syscall_text.h"
#include "../arch/cpu.h"

#define MMAP2_UNIT 4096

/* A row of syscall_operations.h. A selector has `call` set, and the rows after it do not. */
struct operation {
	union {
		struct {
			u32 index, mask;
		};
		struct {
			u32 first, last;
		};
	};
	u16 call;
	u8 formats[SP_SYSCALL_ARGUMENTS];
};

#define SP_FORMAT__ SP_FORMAT_COUNT
#define SP_FORMAT_ SP_FORMAT_END
#define FORMATS(a, b, c, d, e, f, ...)                                                             \
	SP_FORMAT_##a, SP_FORMAT_##b, SP_FORMAT_##c, SP_FORMAT_##d, SP_FORMAT_##e, SP_FORMAT_##f
#define SELECTOR(name, which, bits) { .index = which, .mask = bits, .call = SP_SYSCALL_##name },
#define IN(from, to, ...)                                                                          \
	{ .first = from, .last = to, .formats = { FORMATS(__VA_ARGS__, , , , , , ) } },
#define IS(value, ...) IN(value, value, __VA_ARGS__)

static const struct operation operations[] = {
#include "syscall_operations.h"
};

static_assert(SP_FORMAT_COUNT <= U8_MAX);

/* The row that matches the call's arguments, or NULL. */
static const struct operation *operation_of(const struct sp_syscall *call)
{
	const struct operation *row = operations, *end = row + ARRAY_SIZE(operations);
	u32 value;

	while (row < end && (!row->call || row->call != call->row))
		row++;
	if (row == end)
		return NULL;
	value = call->arguments[row->index] & row->mask;
	while (++row < end && !row->call)
		if (value >= row->first && value <= row->last)
			return row;
	return NULL;
}

/* SP_FORMAT_END if the operation does not use this argument or any later one. */
static enum sp_syscall_format format_of(const struct sp_syscall *call,
					const struct operation *operation, unsigned int index)
{
	if (operation && operation->formats[index] != SP_FORMAT__)
		return operation->formats[index];
	return sp_syscalls[call->row].formats[index];
}

/* False if it has written nothing, as the pointer has no decoder or cannot be read. */
static bool put_pointed_to(struct sp_writer *writer, const struct sp_syscall *call,
			   enum sp_syscall_format format, u64 address, u64 length)
{
	switch (format) {
	case SP_FORMAT_STRING:
		return sp_put_user_string(writer, address, U64_MAX);
	case SP_FORMAT_HOSTNAME:
		return sp_put_user_string(writer, address, (u32)length);
	case SP_FORMAT_BUFFER:
	case SP_FORMAT_BINARY:
		return sp_put_user_buffer(writer, address, length, format == SP_FORMAT_BINARY);
	case SP_FORMAT_ARGUMENTS:
	case SP_FORMAT_ENVIRONMENT:
		return sp_put_user_strings(writer, address, call->word_size);
	case SP_FORMAT_SOCKET_ADDRESS:
		return sp_put_socket_address(writer, address, length);
	default:
		return sp_put_structure(writer, call, format, address);
	}
}

static void put_pointer(struct sp_writer *writer, const struct sp_syscall *call,
			enum sp_syscall_format format, u64 address, u64 length)
{
	if (!address && format >= SP_FORMAT_SOCKET_ADDRESS)
		sp_put_text(writer, format == SP_FORMAT_SIGNAL_ACTION ? "{NULL}" : "NULL");
	else if (put_pointed_to(writer, call, format, address, length))
		return;
	else if (format == SP_FORMAT_SOCKET_ADDRESS)
		sp_put_text(writer, "{...}");
	else
		sp_put_number(writer, format == SP_FORMAT_SIGNAL_ACTION ? "{%p}" : "%p", address);
}

/* The last argument of FUTEX_WAKE_OP, as FUTEX_OP() encodes it. */
static void put_wake_operation(struct sp_writer *writer, u32 value)
{
	sp_put_byte(writer, '{');
	sp_put_constant(writer, SP_FORMAT_FUTEX_UPDATE, value >> 28);
	sp_put_number(writer, ", %d, ", sign_extend32(value >> 12, 11));
	sp_put_constant(writer, SP_FORMAT_FUTEX_COMPARISON, value >> 24 & 0xf);
	sp_put_number(writer, ", %d}", sign_extend32(value, 11));
}

static void put_argument(struct sp_writer *writer, const struct sp_syscall *call,
			 enum sp_syscall_format format, unsigned int index)
{
	static const char *const conversions[SP_FORMAT_POINTER] = {
		[SP_FORMAT_INT] = "%d",		  [SP_FORMAT_UINT] = "%u",
		[SP_FORMAT_LONG] = "%d",	  [SP_FORMAT_ULONG] = "%u",
		[SP_FORMAT_SIZE] = "%d",	  [SP_FORMAT_ID] = "%d",
		[SP_FORMAT_OCTAL] = "0%o",	  [SP_FORMAT_SHORT_OCTAL] = "0%o",
		[SP_FORMAT_PEEK_RESULT] = "[%p]",
	};
	/* A buffer's length is always the next argument. */
	u64 length = index + 1 < SP_SYSCALL_ARGUMENTS ? call->arguments[index + 1] : 0;
	sp_long value = sp_syscall_cast(format, call->arguments[index]);

	/* The kernel ignores the rest. */
	if (format == SP_FORMAT_SHORT_OCTAL || format == SP_FORMAT_IOPRIO)
		value = (u16)value;
	if (format >= SP_FORMAT_FLAGS)
		sp_put_constant(writer, format, value);
	else if (format >= SP_FORMAT_POINTER)
		put_pointer(writer, call, format, value, length);
	else if (format == SP_FORMAT_PAGES)
		sp_put_number(writer, "%u", value * MMAP2_UNIT);
	else if (format == SP_FORMAT_SIGNAL_MASK)
		sp_put_signal_set(writer, value);
	else if (format == SP_FORMAT_WAKE_OPERATION)
		put_wake_operation(writer, value);
	else
		sp_put_number(writer, conversions[format] ?: "%p", value);
}

void sp_put_pointed_to(struct sp_writer *writer, enum sp_syscall_format format, u64 address,
		       u64 length)
{
	const u8 word_size = sp_task_is_32bit() ? sizeof(u32) : sizeof(u64);

	put_pointer(writer, &(struct sp_syscall){ .word_size = word_size, .time_size = word_size },
		    format, address, length);
}

sp_string sp_syscall_argstr(struct sp_context *c)
{
	const struct sp_syscall *call = sp_syscall_of(c);
	const struct operation *operation = call ? operation_of(call) : NULL;
	struct sp_writer writer = sp_start_string(c);
	const char *separator = "";

	for (unsigned int i = 0; call && i < SP_SYSCALL_ARGUMENTS; i++) {
		enum sp_syscall_format format = format_of(call, operation, i);

		if (format == SP_FORMAT_END || format == SP_FORMAT_UNUSED)
			continue;
		sp_put_text(&writer, separator);
		put_argument(&writer, call, format, i);
		separator = ", ";
	}
	return sp_finish_string(&writer);
}

sp_string sp_syscall_text(struct sp_context *c, sp_long index)
{
	const struct sp_syscall *call = sp_syscall_of(c);
	struct sp_writer writer = sp_start_string(c);

	if (call && index >= 0 && index < SP_SYSCALL_ARGUMENTS)
		put_argument(&writer, call,
			     format_of(call, operation_of(call), index)
				     ?: format_of(call, NULL, index),
			     index);
	return sp_finish_string(&writer);
}
