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

sp_string sp_execname(struct sp_context *c)
{
	/* A copy, as another thread may rename this one; get_task_comm() would take a lock. */
	char *name = sp_scratch(c, TASK_COMM_LEN);

	if (!name)
		return SP_EMPTY;
	memcpy(name, current->comm, TASK_COMM_LEN);
	name[TASK_COMM_LEN - 1] = '\0';
	return text_of(c, name);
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
