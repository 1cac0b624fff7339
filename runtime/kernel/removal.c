// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes probes out from a kernel thread. */
#include <linux/workqueue.h>

#include "removal.h"

struct removal {
	struct work_struct work;
	void (*remove)(const void *argument);
	const void *argument;
};

struct probe_list {
	void *probes;
	int count;
};

static void run_removal(struct work_struct *work)
{
	const struct removal *removal = container_of(work, struct removal, work);

	removal->remove(removal->argument);
}

void sp_remove_in_worker(void (*remove)(const void *argument), const void *argument)
{
	struct removal removal = { .remove = remove, .argument = argument };

	INIT_WORK_ONSTACK(&removal.work, run_removal);
	queue_work(system_unbound_wq, &removal.work);
	flush_work(&removal.work);
	destroy_work_on_stack(&removal.work);
}

static void remove_kprobes(const void *argument)
{
	const struct probe_list *list = argument;

	unregister_kprobes(list->probes, list->count);
}

static void remove_kretprobes(const void *argument)
{
	const struct probe_list *list = argument;

	unregister_kretprobes(list->probes, list->count);
}

void sp_unregister_kprobes(struct kprobe **kprobes, int count)
{
	if (count)
		sp_remove_in_worker(remove_kprobes, &(struct probe_list){ kprobes, count });
}

void sp_unregister_kretprobes(struct kretprobe **kretprobes, int count)
{
	if (count)
		sp_remove_in_worker(remove_kretprobes, &(struct probe_list){ kretprobes, count });
}
