// SPDX-License-Identifier: GPL-2.0-or-later
/* Carries the values of @entry from call to return, as the uprobe and syscall providers do. */
#include "threads.h"

#include <spile/providers/syscall.h>
#include <spile/providers/uprobe.h>

#include "runtime/kernel/hook.h"
#include "runtime/kernel/providers/pending_calls.h"

const struct sp_provider sp_syscall_provider, sp_uprobe_provider;

int sp_hooks_attach(struct sp_hook *hooks)
{
	return 0;
}

bool follows_calls(const struct sp_probe_group *group)
{
	return group->provider == &sp_uprobe_provider || group->provider == &sp_syscall_provider;
}

static void enter(const struct sp_frame_key *key, const struct sp_probe *probe)
{
	struct sp_pending_call *older = sp_pending_calls_take(key);
	struct sp_pending_call *call = sp_pending_call_new(probe, true);

	if (older || !call)
		abort();
	fire_on_this_cpu(probe, &(struct sp_event){ .saved = &call->values });
	sp_pending_calls_put(key, call);
}

static void leave(const struct sp_frame_key *key, const struct sp_probe *probe)
{
	struct sp_pending_call *call = sp_pending_calls_take(key);

	fire_on_this_cpu(probe, &(struct sp_event){ .saved = &call->values });
	sp_pending_call_free(call);
}

void make_calls(const struct sp_probe_group *group, long count)
{
	const bool is_syscall = group->provider == &sp_syscall_provider;
	const size_t size =
		is_syscall ? sizeof(struct sp_syscall_point) : sizeof(struct sp_uprobe_point);
	const struct sp_frame_key frame = { 0, (unsigned long)__builtin_frame_address(0) };
	const struct sp_frame_key *key = is_syscall ? SP_SYSTEM_CALL_KEY : &frame;
	const struct sp_probe *at_entry;
	const void *at_return = group->points;

	while (!(at_entry = sp_entry_probe(group, at_return, size)))
		at_return += size;
	while (count--) {
		enter(key, at_entry);
		leave(key, at_return);
	}
}
