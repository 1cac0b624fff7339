// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The kernel raises a marker's semaphore in the first writable mapping of its page of the file.
 * lld and mold put the end of the RELRO segment in that page too, and while a file is being loaded
 * that segment is writable and comes first. So a breakpoint in the file's start-up code raises the
 * true semaphore. The kernel lowers that one later, as RELRO is read-only by then.
 */
#include <linux/mm.h>

#include "user_probe.h"
#include "../arch/user_calls.h"
#include "../compat.h"

static sp_count_users *count_users;

static struct sp_user_probe *probe_of(struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct sp_user_probe, at_start_up);
}

static bool filter(struct uprobe_consumer *consumer SP_UPROBE_FILTER_EXTRA, struct mm_struct *mm)
{
	return sp_probe_wants_memory(probe_of(consumer), mm);
}

static int on_hit(struct uprobe_consumer *consumer, struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	const struct sp_user_probe *probe = probe_of(consumer);
	const unsigned long address = instruction_pointer(regs) + probe->point->semaphore_distance;
	u16 value, wanted = count_users(probe);

	if (sp_probe_wants_current(probe) && sp_read_task(&value, address, sizeof(value)) &&
	    value < wanted)
		access_process_vm(current, address, &wanted, sizeof(wanted), FOLL_WRITE);
	return 0;
}

long sp_semaphore_check_arm(struct sp_user_probe *probe, sp_count_users *users)
{
	void *handle;

	if (!probe->point->start_up)
		return 0;
	count_users = users;
	probe->at_start_up.handler = on_hit;
	probe->at_start_up.filter = filter;
	handle = sp_uprobe_add(probe->file->inode, probe->point->start_up, 0, &probe->at_start_up);
	if (IS_ERR(handle))
		return PTR_ERR(handle);
	probe->start_up_handle = handle;
	return 0;
}

void sp_semaphore_check_disarm(struct sp_user_probe *probe)
{
	if (probe->start_up_handle)
		sp_uprobe_remove(probe->start_up_handle, probe->point->start_up,
				 &probe->at_start_up);
}
