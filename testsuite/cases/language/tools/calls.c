// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fires each timer or uprobe of a translated script once, in user space, and prints what its
 * handler asks of the runtime, in order. Link with --wrap=sp_take_locks.
 */
#include <stdio.h>

#include <spile/providers/timer.h>

#include "testsuite/unit/platform.h"

const struct sp_provider {
	int unused;
} sp_session_provider, sp_stack_provider, sp_timer_provider, sp_uprobe_provider;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name */
bool __wrap_sp_take_locks(struct sp_context *c, const struct sp_lock_request *requests)
{
	static const char *const modes[] = { [SP_LOCK_EXCLUSIVE] = "lock",
					     [SP_LOCK_SHARED] = "shared-lock",
					     [SP_LOCK_SHARD] = "shard-lock" };

	for (; requests->lock; requests++)
		printf("%s ", modes[requests->mode]);
	c->locked = true;
	return true;
}

bool sp_snapshot(struct sp_context *c, SP_UNUSED const struct sp_lock_request *requests)
{
	printf("snapshot ");
	c->locked = true;
	return true;
}

void sp_snapshot_all(SP_UNUSED struct sp_context *c)
{
}

void sp_add_to_counter(SP_UNUSED struct sp_context *c, struct sp_lock *lock, sp_long amount)
{
	*lock->counter += amount;
}

sp_long sp_tid(SP_UNUSED struct sp_context *c)
{
	return 5;
}

sp_long sp_pid(SP_UNUSED struct sp_context *c)
{
	printf("pid ");
	return 1;
}

void sp_prepare_user_stack(SP_UNUSED struct sp_context *c)
{
}

sp_string sp_ubacktrace(SP_UNUSED struct sp_context *c)
{
	printf("ubacktrace ");
	return SP_TEXT("stack");
}

static void fire(const struct sp_probe *probe)
{
	struct sp_context *c = unit_begin(0);

	c->probe = probe;
	c->locked = false;
	probe->handler(c);
	printf("[%s]\n", unit_take_output(c, NULL));
}

int main(void)
{
	const struct sp_probe *previous = NULL;
	int handlers = 0;

	if (sp_script.unpack)
		sp_script.unpack();
	if (sp_script.set_up)
		sp_script.set_up(unit_begin(0));
	for (const struct sp_probe_group *group = sp_script.groups; group->provider; group++) {
		const struct sp_timer_point *timers = group->points;

		if (group->provider == &sp_uprobe_provider)
			fire(group->points);
		for (sp_u32 i = 0; group->provider == &sp_timer_provider && i < group->count; i++) {
			handlers += !previous || previous->handler != timers[i].probe.handler;
			previous = &timers[i].probe;
			fire(previous);
		}
	}
	printf("%d timer handlers, %s reserve\n", handlers, sp_script.reserve_size ? "a" : "no");
	return 0;
}
