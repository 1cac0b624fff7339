// SPDX-License-Identifier: GPL-2.0-or-later
/* The arguments and environment of the current process, read from its own memory. */
#include <linux/mm_types.h>

#include "../provider.h"
#include "../../core/writer.h"

#define CHUNK_SIZE 128
#define SEARCH_MAX (128 * 1024)

/* A sequence of NUL-terminated strings in user memory. An unreadable page is treated as its end. */
struct string_area {
	struct sp_context *c;
	unsigned long next, end;
	unsigned int taken, filled;
	char chunk[CHUNK_SIZE];
};

static void open_area(struct string_area *area, struct sp_context *c, bool environment)
{
	struct mm_struct *mm = current->flags & PF_KTHREAD ? NULL : current->mm;

	area->c = c;
	area->next = area->end = area->taken = area->filled = 0;
	if (!mm)
		return;
	area->next = environment ? READ_ONCE(mm->env_start) : READ_ONCE(mm->arg_start);
	area->end = environment ? READ_ONCE(mm->env_end) : READ_ONCE(mm->arg_end);
	area->end = min(area->end, area->next + SEARCH_MAX);
}

static bool has_more(struct string_area *area)
{
	unsigned int size;

	if (area->taken < area->filled)
		return true;
	sp_pace(area->c, CHUNK_SIZE / 4);
	if (area->next >= area->end || sp_stopped(area->c))
		return false;
	size = min(CHUNK_SIZE - area->next % CHUNK_SIZE, area->end - area->next);
	if (!sp_read_user(area->c, area->chunk, area->next, size)) {
		area->next = area->end;
		return false;
	}
	area->next += size;
	area->taken = 0;
	area->filled = size;
	return true;
}

static char take_byte(struct string_area *area)
{
	return has_more(area) ? area->chunk[area->taken++] : '\0';
}

/* Consumes the rest of a string, and copies it to `writer` unless that is NULL. */
static void take_string(struct string_area *area, struct sp_writer *writer)
{
	char byte;

	while ((byte = take_byte(area)))
		if (writer)
			sp_put_byte(writer, byte);
}

sp_string sp_cmdline_args(struct sp_context *c, sp_long first, sp_long last, sp_string delimiter)
{
	struct sp_writer writer = sp_start_string(c);
	struct string_area area;

	open_area(&area, c, false);
	for (sp_long index = 0; first >= 0 && !writer.truncated && has_more(&area); index++) {
		if (index > first)
			sp_put_string(&writer, delimiter);
		take_string(&area, index >= first ? &writer : NULL);
		if (index == last && last >= first)
			break;
	}
	return sp_finish_string(&writer);
}

/* Consumes "NAME=" if that comes next, and otherwise the whole string. */
static bool take_name(struct string_area *area, sp_string name)
{
	for (sp_u32 i = 0; i <= name.length; i++) {
		char byte = take_byte(area);

		if (byte == (i < name.length ? name.bytes[i] : '='))
			continue;
		if (byte)
			take_string(area, NULL);
		return false;
	}
	return true;
}

sp_string sp_env_var(struct sp_context *c, sp_string name)
{
	struct sp_writer writer = sp_start_string(c);
	struct string_area area;

	open_area(&area, c, true);
	while (has_more(&area)) {
		if (take_name(&area, name)) {
			take_string(&area, &writer);
			break;
		}
	}
	return sp_finish_string(&writer);
}
