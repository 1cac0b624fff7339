// SPDX-License-Identifier: GPL-2.0-or-later
/* The arguments of a system call as text. What cannot be read is shown as its address. */
#include <linux/fcntl.h>
#include <linux/socket.h>
#include <asm/socket.h>

#include "syscall_text.h"
#include "../arch/cpu.h"

#define CHUNK_SIZE 64	   /* divides the page size */
#define SHOWN_BYTES 50	   /* of a buffer */
#define MOST_POINTERS 4096 /* of an environment that are counted */

struct argument {
	struct sp_writer *writer;
	const struct sp_syscall *call;
	unsigned int index;
	u64 value;
};

/* False if there is no room for it and for a closing quote and dots. */
static bool put_escaped(struct sp_writer *writer, u8 byte)
{
	char escape[SP_ESCAPE_MAX];
	u32 length = sp_escape_byte(escape, byte, '"');

	if (writer->end - writer->next < length + strlen("\"..."))
		return false;
	sp_put(writer, escape, length);
	return true;
}

static size_t read_chunk(struct sp_context *c, u8 *chunk, u64 address)
{
	size_t size = CHUNK_SIZE - address % CHUNK_SIZE;

	return sp_read_user(c, chunk, address, size) ? size : 0;
}

bool sp_put_quoted(struct sp_writer *writer, u64 address, s64 length, u64 limit)
{
	u8 chunk[CHUNK_SIZE];
	size_t size = read_chunk(writer->c, chunk, address), used = 0;
	bool is_whole = false;

	if (!size)
		return false;
	sp_put_byte(writer, '"');
	for (u64 done = 0;; done++, used++) {
		if (used == size && done != length) {
			size = read_chunk(writer->c, chunk, address + done);
			used = 0;
		}
		is_whole = done == length || (length < 0 && size && !chunk[used]);
		if (is_whole || !size || done == limit || !put_escaped(writer, chunk[used]))
			break;
	}
	sp_put_text(writer, is_whole ? "\"" : "\"...");
	return true;
}

static bool put_string(struct sp_writer *writer, u64 address)
{
	return sp_put_quoted(writer, address, -1, U64_MAX);
}

static bool read_pointer(const struct argument *argument, u64 index, u64 *pointer)
{
	unsigned int size = argument->call->word_size;

	*pointer = 0;
	return sp_read_user(argument->writer->c, pointer, argument->value + index * size, size);
}

static bool put_strings(const struct argument *argument)
{
	struct sp_writer *writer = argument->writer;
	u64 string;

	if (!read_pointer(argument, 0, &string))
		return false;
	sp_put_byte(writer, '[');
	for (u64 i = 0; writer->next < writer->end && read_pointer(argument, i, &string) && string;
	     i++) {
		sp_put_text(writer, i ? ", " : "");
		if (!put_string(writer, string))
			sp_put_number(writer, "%p", string);
	}
	sp_put_byte(writer, ']');
	return true;
}

static bool put_environment(const struct argument *argument)
{
	u64 count = 0, string = 0;

	while (count < MOST_POINTERS && read_pointer(argument, count, &string) && string)
		count++;
	if (!read_pointer(argument, count, &string) || string)
		return false;
	sp_put_number(argument->writer, count == 1 ? "[/* %d var */]" : "[/* %d vars */]", count);
	return true;
}

static bool put_socket_address(const struct argument *argument)
{
	return sp_put_socket_address(argument->writer, argument->value,
				     (u32)argument->call->arguments[argument->index + 1]);
}

/* False if it has written nothing, as the argument is no more than an address or is unreadable. */
static bool put_pointed_to(const struct argument *argument, enum sp_syscall_format format)
{
	switch (format) {
	case SP_FORMAT_STRING:
		return put_string(argument->writer, argument->value);
	case SP_FORMAT_BUFFER:
		return sp_put_quoted(argument->writer, argument->value,
				     sp_syscall_argument(argument->call, argument->index + 1) &
					     S64_MAX,
				     SHOWN_BYTES);
	case SP_FORMAT_ARGUMENTS:
		return put_strings(argument);
	case SP_FORMAT_ENVIRONMENT:
		return put_environment(argument);
	case SP_FORMAT_SOCKET_ADDRESS:
		return put_socket_address(argument);
	default:
		return sp_put_structure(argument->writer, argument->call, format, argument->value);
	}
}

/* Some constants have names only where an earlier argument has a certain value. */
static enum sp_syscall_format format_of(const struct sp_syscall *call, unsigned int index)
{
	enum sp_syscall_format format = sp_syscalls[call->row].formats[index];
	int family = call->arguments[0];

	if (format == SP_FORMAT_SOCKET_OPTION && (int)call->arguments[1] != SOL_SOCKET)
		return SP_FORMAT_INT;
	if (format == SP_FORMAT_PROTOCOL && family != AF_INET && family != AF_INET6)
		return SP_FORMAT_INT;
	return format;
}

static void put_argument(struct sp_writer *writer, const struct sp_syscall *call,
			 unsigned int index)
{
	static const char *const conversions[SP_FORMAT_FLAGS] = {
		[SP_FORMAT_INT] = "%d",	  [SP_FORMAT_UINT] = "%u",   [SP_FORMAT_LONG] = "%d",
		[SP_FORMAT_ULONG] = "%u", [SP_FORMAT_OCTAL] = "%#o", [SP_FORMAT_NEW_MODE] = "%#o",
	};
	struct argument argument = { writer, call, index, sp_syscall_argument(call, index) };
	enum sp_syscall_format format = format_of(call, index);

	if (format >= SP_FORMAT_FLAGS)
		sp_put_constant(writer, format, argument.value);
	else if (!argument.value || !put_pointed_to(&argument, format))
		sp_put_number(writer, conversions[format] ?: "%p", argument.value);
}

void sp_put_pointed_to(struct sp_writer *writer, enum sp_syscall_format format, u64 address,
		       u64 length)
{
	const u8 word_size = sp_task_is_32bit() ? sizeof(u32) : sizeof(u64);
	const struct sp_syscall call = { .word_size = word_size,
					 .time_size = word_size,
					 .arguments = { address, length } };

	if (!address)
		sp_put_text(writer, "NULL");
	else if (!put_pointed_to(&(struct argument){ writer, &call, 0, address }, format))
		sp_put_number(writer, "%p", address);
}

/* open() ignores its mode unless it may create the file. */
static bool is_ignored(const struct sp_syscall *call, unsigned int index)
{
	return format_of(call, index) == SP_FORMAT_NEW_MODE &&
	       !(call->arguments[index - 1] & (O_CREAT | __O_TMPFILE));
}

sp_string sp_syscall_argstr(struct sp_context *c)
{
	const struct sp_syscall *call = sp_syscall_of(c);
	struct sp_writer writer = sp_start_string(c);

	for (unsigned int i = 0; call && format_of(call, i) && !is_ignored(call, i); i++) {
		sp_put_text(&writer, i ? ", " : "");
		put_argument(&writer, call, i);
	}
	return sp_finish_string(&writer);
}

sp_string sp_syscall_text(struct sp_context *c, sp_long index)
{
	const struct sp_syscall *call = sp_syscall_of(c);
	struct sp_writer writer = sp_start_string(c);

	if (call && index >= 0 && index < SP_SYSCALL_ARGUMENTS)
		put_argument(&writer, call, index);
	return sp_finish_string(&writer);
}

/* The C string at `address` as it is, or as much of it as can be read. */
sp_string sp_syscall_unquoted(struct sp_context *c, sp_long address)
{
	struct sp_writer writer = sp_start_string(c);
	u8 chunk[CHUNK_SIZE];
	size_t size, length;

	do {
		size = read_chunk(c, chunk, address);
		length = strnlen(chunk, size);
		sp_put(&writer, chunk, length);
		address += size;
	} while (size && length == size && writer.next < writer.end);
	return sp_finish_string(&writer);
}
