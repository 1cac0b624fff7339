// SPDX-License-Identifier: GPL-2.0-or-later
/* The runtime's view of the table of system calls, and looking them up by name and by number. */
#include "syscall_text.h"

const struct sp_syscall_description sp_syscalls[SP_SYSCALL_ROWS] = {
	{ NULL, SP_RESULT_NUMBER, { [0 ... SP_SYSCALL_ARGUMENTS - 1] = SP_FORMAT_ADDRESS } },
#define ARG(format, ...) SP_FORMAT_##format
#define CALL_GIVING(result, name, ...) { #name, SP_RESULT_##result, { __VA_ARGS__ } },
#include <spile/syscalls/table.h>
};

static const struct {
	u8 size;
	bool is_signed;
} types[SP_FORMAT_COUNT] = {
#define FORMAT_TYPE(name, view, size, is_signed, pointer) [SP_FORMAT_##name] = { size, is_signed },
	SP_SYSCALL_FORMATS(FORMAT_TYPE)
};

long sp_syscall_number_of(enum sp_syscall_row row)
{
	for (long number = 0; row && number < sp_syscall_number_limit; number++)
		if (sp_syscall_row_of(number) == row)
			return number;
	return -1;
}

bool sp_syscall_format_is_long(enum sp_syscall_format format)
{
	return types[format].size != sizeof(u32);
}

sp_long sp_syscall_cast(enum sp_syscall_format format, u64 value)
{
	if (sp_syscall_format_is_long(format))
		return value;
	return types[format].is_signed ? (sp_long)(s32)value : (sp_long)(u32)value;
}

sp_long sp_syscall_argument(const struct sp_syscall *call, unsigned int index)
{
	return sp_syscall_cast(sp_syscalls[call->row].formats[index], call->arguments[index]);
}

sp_string sp_syscall_name(struct sp_context *c, sp_long number)
{
	return sp_borrow_string(c, sp_syscalls[sp_syscall_row_of(number)].name ?: "<unknown>");
}

sp_long sp_syscall_num(struct sp_context *c, sp_string name)
{
	for (enum sp_syscall_row row = SP_SYSCALL_UNKNOWN + 1; row < SP_SYSCALL_ROWS; row++)
		if (strlen(sp_syscalls[row].name) == name.length &&
		    !memcmp(sp_syscalls[row].name, name.bytes, name.length))
			return sp_syscall_number_of(row);
	return -1;
}
