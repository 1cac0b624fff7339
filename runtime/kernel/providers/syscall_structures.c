// SPDX-License-Identifier: GPL-2.0-or-later
/* The small structures that system calls take, as text, in a task of either word size. */
#include <linux/signal.h>
#include <linux/stat.h>

#include "syscall_text.h"

#define MOST_FIELDS 4

/* Reads `count` unsigned fields of `size` bytes each. */
static bool read_fields(struct sp_writer *writer, union sp_value fields[MOST_FIELDS], u64 address,
			unsigned int count, unsigned int size)
{
	memset(fields, 0, MOST_FIELDS * sizeof(*fields));
	for (unsigned int i = 0; i < count; i++)
		if (!sp_read_user(writer->c, &fields[i].number, address + i * size, size))
			return false;
	return true;
}

static bool put_fields(struct sp_writer *writer, const char *format, u64 address,
		       unsigned int count, unsigned int size)
{
	union sp_value fields[MOST_FIELDS];

	if (!read_fields(writer, fields, address, count, size))
		return false;
	for (unsigned int i = 0; size == sizeof(s32) && i < count; i++)
		fields[i].number = (s32)fields[i].number;
	sp_put_format(writer, format, fields);
	return true;
}

static bool put_file_times(struct sp_writer *writer, u64 address, unsigned int size)
{
	union sp_value fields[MOST_FIELDS];

	if (!read_fields(writer, fields, address, MOST_FIELDS, size))
		return false;
	for (const union sp_value *time = fields; time < fields + MOST_FIELDS; time += 2) {
		if (time[1].number == UTIME_NOW)
			sp_put_text(writer, "[UTIME_NOW]");
		else if (time[1].number == UTIME_OMIT)
			sp_put_text(writer, "[UTIME_OMIT]");
		else
			sp_put_format(writer, "[%d.%09d]", time);
	}
	return true;
}

static bool put_signal_set(struct sp_writer *writer, u64 address)
{
	u64 set;

	if (!sp_read_user(writer->c, &set, address, sizeof(set)))
		return false;
	/* A set that is nearly full is shown by what it lacks. */
	if (hweight64(set) > BITS_PER_TYPE(set) / 2) {
		sp_put_byte(writer, '~');
		set = ~set;
	}
	sp_put_text(writer, set ? "[" : "[EMPTY");
	for (; set; set &= set - 1) {
		sp_put_constant(writer, SP_FORMAT_SIGNAL, __ffs64(set) + 1);
		sp_put_text(writer, set & (set - 1) ? "|" : "");
	}
	sp_put_byte(writer, ']');
	return true;
}

/* A handler, flags and a restorer of a word each, and then the mask. */
static bool put_signal_action(struct sp_writer *writer, u64 address, unsigned int word_size)
{
	union sp_value fields[MOST_FIELDS];

	if (!read_fields(writer, fields, address, 3, word_size))
		return false;
	if ((u64)fields[0].number <= (unsigned long)SIG_IGN) {
		sp_put_text(writer, fields[0].number ? "{SIG_IGN}" : "{SIG_DFL}");
		return true;
	}
	sp_put_number(writer, "{%p, ", fields[0].number);
	sp_put_constant(writer, SP_FORMAT_ACTION_FLAGS, (u32)fields[1].number);
	sp_put_number(writer, ", %p, ", fields[2].number);
	put_signal_set(writer, address + 3 * word_size);
	sp_put_byte(writer, '}');
	return true;
}

static bool put_signal_stack(struct sp_writer *writer, u64 address, unsigned int word_size)
{
	union sp_value fields[MOST_FIELDS];

	if (!read_fields(writer, fields, address, 3, word_size))
		return false;
	fields[1].number = (u32)fields[1].number; /* an int, and padding */
	sp_put_format(writer, "{%p, %p, %u}", fields);
	return true;
}

static bool put_signal_information(struct sp_writer *writer, u64 address)
{
	int fields[3];

	if (!sp_read_user(writer->c, fields, address, sizeof(fields)))
		return false;
	sp_put_text(writer, "{si_signo=");
	sp_put_constant(writer, SP_FORMAT_SIGNAL, fields[0]);
	sp_put_format(writer, ", si_errno=%d, si_code=%d}",
		      SP_VALUES({ .number = fields[1] }, { .number = fields[2] }));
	return true;
}

bool sp_put_structure(struct sp_writer *writer, const struct sp_syscall *call,
		      enum sp_syscall_format format, u64 address)
{
	switch (format) {
	case SP_FORMAT_TIMESPEC:
		return put_fields(writer, "[%d.%09d]", address, 2, call->time_size);
	case SP_FORMAT_TIMEVAL:
		return put_fields(writer, "[%d.%06d]", address, 2, call->time_size);
	case SP_FORMAT_TIMESPECS:
		return put_file_times(writer, address, call->time_size);
	case SP_FORMAT_TIMEVALS:
		return put_fields(writer, "[%d.%06d][%d.%06d]", address, 4, call->time_size);
	case SP_FORMAT_ITIMERSPEC:
		return put_fields(writer, "[%d.%09d,%d.%09d]", address, 4, call->time_size);
	case SP_FORMAT_ITIMERVAL:
		return put_fields(writer, "[%d.%06d,%d.%06d]", address, 4, call->time_size);
	case SP_FORMAT_TIMEZONE:
		return put_fields(writer, "[%d, %d]", address, 2, sizeof(int));
	case SP_FORMAT_LIMITS:
		return put_fields(writer, "[%d,%d]", address, 2, call->word_size);
	case SP_FORMAT_LIMITS64:
		return put_fields(writer, "[%d,%d]", address, 2, sizeof(u64));
	case SP_FORMAT_SIGNAL_SET:
		return put_signal_set(writer, address);
	case SP_FORMAT_SIGNAL_ACTION:
		return put_signal_action(writer, address, call->word_size);
	case SP_FORMAT_SIGNAL_STACK:
		return put_signal_stack(writer, address, call->word_size);
	case SP_FORMAT_SIGNAL_INFORMATION:
		return put_signal_information(writer, address);
	default:
		return false;
	}
}
