// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Each kprobe that is enabled or disabled on a function's entry makes ftrace go over every function
 * in the kernel. So these stay disabled, and one ftrace callback of our own runs their handlers.
 * That is also cheaper at each hit. They are still registered, so that the kernel checks that each
 * address is safe to probe.
 */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "kprobe_batch.h"

DEFINE_PER_CPU(unsigned int, sp_kprobe_depth);

static struct sp_batched_kprobe *batch;
static u32 batch_count;

void sp_batch_forget(const struct module *module)
{
	for (u32 i = 0; i < batch_count; i++)
		if (within_module(batch[i].address, module))
			WRITE_ONCE(batch[i].kprobe, NULL);
}

#ifdef CONFIG_KPROBES_ON_FTRACE
static __always_inline const struct sp_batched_kprobe *first_at(unsigned long address)
{
	const struct sp_batched_kprobe *low = batch, *high = batch + batch_count;

	if (low->address == address)
		return low;
	while (low < high) {
		const struct sp_batched_kprobe *middle = low + (high - low) / 2;

		if (middle->address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static __always_inline void run(const struct sp_batched_kprobe *member, struct pt_regs *regs,
				bool is_unsafe)
{
	struct kprobe *kprobe = READ_ONCE(member->kprobe);

	if (unlikely(!kprobe))
		return;
	/* An int3 handler counts as an NMI. A kretprobe inside one would corrupt its state. */
	if (unlikely(is_unsafe || (!member->probe && member->hooks_return && in_nmi())))
		kprobe->nmissed++;
	else if (member->probe)
		sp_fire_at_entry(member->probe, regs, kprobe);
	else
		kprobe->pre_handler(kprobe, regs);
}

static notrace void on_call(unsigned long address, unsigned long caller __always_unused,
			    struct ftrace_ops *ops __always_unused, struct ftrace_regs *saved)
{
	struct pt_regs *regs = ftrace_get_regs(saved);
	bool is_unsafe;

	preempt_disable_notrace();
	is_unsafe = this_cpu_inc_return(sp_kprobe_depth) > 1 || !regs || !rcu_is_watching();
	for (const struct sp_batched_kprobe *member = first_at(address); member->address == address;
	     member++)
		run(member, regs, is_unsafe);
	this_cpu_dec(sp_kprobe_depth);
	preempt_enable_notrace();
}
NOKPROBE_SYMBOL(on_call);

static struct ftrace_ops callback = { .func = on_call, .flags = FTRACE_OPS_FL_SAVE_REGS };

static int compare(const void *left_item, const void *right_item)
{
	const struct sp_batched_kprobe *left = left_item, *right = right_item;

	if (left->address != right->address)
		return left->address < right->address ? -1 : 1;
	return left->kprobe < right->kprobe ? -1 : 1;
}

static int set_filter(void)
{
	unsigned long *addresses = kvmalloc_array(batch_count, sizeof(*addresses), GFP_KERNEL);
	u32 count = 0;
	int error = 0;

	if (!addresses)
		return -ENOMEM;
	for (u32 i = 0; i < batch_count; i++)
		if (!count || addresses[count - 1] != batch[i].address)
			addresses[count++] = batch[i].address;
#ifdef SP_HAVE_FTRACE_FILTER_IPS
	error = ftrace_set_filter_ips(&callback, addresses, count, 0, 1);
#else
	for (u32 i = 0; i < count && !error; i++) {
		error = ftrace_set_filter_ip(&callback, addresses[i], 0, i == 0);
		cond_resched();
	}
#endif
	kvfree(addresses);
	return error;
}

bool sp_batch_arm(struct sp_batched_kprobe *members, u32 count)
{
	/* An empty filter would mean every function. */
	if (!count)
		return true;
	for (u32 i = 0; i < count; i++)
		members[i].address = (unsigned long)members[i].kprobe->addr;
	sort(members, count, sizeof(*members), compare, NULL);
	batch = members;
	batch_count = count;
	if (!set_filter() && !register_ftrace_function(&callback))
		return true;
	ftrace_free_filter(&callback);
	batch_count = 0;
	return false;
}

void sp_batch_disarm(void)
{
	if (!batch_count)
		return;
	unregister_ftrace_function(&callback);
	ftrace_free_filter(&callback);
	batch_count = 0;
}
#else
bool sp_batch_arm(struct sp_batched_kprobe *members, u32 count)
{
	return false;
}

void sp_batch_disarm(void)
{
}
#endif
