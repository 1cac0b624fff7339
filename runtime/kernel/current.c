// SPDX-License-Identifier: GPL-2.0-or-later
/* Who and what is running: the task, the probe and the module. */
#include <linux/module.h>

#include "../core/writer.h"
#include "provider.h"

static sp_string text_of(const struct sp_context *c, const char *text)
{
	return text ? sp_borrow_string(c, text) : SP_EMPTY;
}

sp_long sp_pid(struct sp_context *c)
{
	return task_tgid_nr(current);
}

sp_long sp_tid(struct sp_context *c)
{
	return task_pid_nr(current);
}

/* The lowest set bit of the result lies in the word's first zero byte. */
static __always_inline u64 zero_bytes(__le64 bytes)
{
	const u64 word = le64_to_cpu(bytes);

	return (word - REPEAT_BYTE(0x01)) & ~word & REPEAT_BYTE(0x80);
}

static noinline __cold sp_string shortened(const struct sp_context *c, const char *name, u32 length)
{
	return sp_truncate(SP_BYTES(name, length), c->string_capacity);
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
	if (likely(zero_bytes(name[0])))
		length = __ffs64(zero_bytes(name[0])) / BITS_PER_BYTE;
	else
		length = sizeof(*name) + __ffs64(zero_bytes(name[1]) | BIT_ULL(63)) / BITS_PER_BYTE;
	if (unlikely(length > c->string_capacity))
		return shortened(c, (char *)name, length);
	return SP_BYTES((char *)name, length);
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
