// SPDX-License-Identifier: GPL-2.0-or-later
/* Who and what is running: the task, the probe and the module. */
#include <linux/module.h>

#include "current.h"

static sp_string text_of(const struct sp_context *c, const char *text)
{
	return text ? SP_BYTES(text, strnlen(text, c->string_capacity)) : SP_EMPTY;
}

sp_long sp_pid(struct sp_context *c)
{
	return task_tgid_nr(current);
}

sp_long sp_tid(struct sp_context *c)
{
	return task_pid_nr(current);
}

/* How many of a word's bytes come before its first zero, or the word's size. */
static __always_inline u32 length_in_word(__le64 bytes)
{
	const u64 word = le64_to_cpu(bytes);
	const u64 zeros = (word - REPEAT_BYTE(0x01)) & ~word & REPEAT_BYTE(0x80);

	return zeros ? __ffs64(zeros) / BITS_PER_BYTE : sizeof(word);
}

sp_string sp_execname(struct sp_context *c)
{
	/* A copy, as another thread may rename this one; get_task_comm() would take a lock. */
	__le64 *name = sp_scratch(c, TASK_COMM_LEN);
	u32 length;

	BUILD_BUG_ON(2 * sizeof(*name) != TASK_COMM_LEN);
	if (!name)
		return SP_EMPTY;
	__builtin_memcpy(name, current->comm, TASK_COMM_LEN);
	length = length_in_word(name[0]);
	if (length == sizeof(*name))
		length += min_t(u32, length_in_word(name[1]), sizeof(*name) - 1);
	return SP_BYTES((char *)name, min(length, c->string_capacity));
}

sp_string sp_pp(struct sp_context *c)
{
	return text_of(c, c->probe->point);
}

sp_string sp_pn(struct sp_context *c)
{
	return text_of(c, c->probe->name);
}

sp_string sp_ppfunc(struct sp_context *c)
{
	return text_of(c, c->probe->function);
}

sp_string sp_module_name(struct sp_context *c)
{
	return text_of(c, THIS_MODULE->name);
}
