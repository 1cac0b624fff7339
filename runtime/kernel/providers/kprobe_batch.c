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
static noinline const struct sp_batched_kprobe *search_batch(unsigned long address)
{
	const struct sp_batched_kprobe *low = batch, *high = batch + batch_count;

	while (low < high) {
		const struct sp_batched_kprobe *middle = low + (high - low) / 2;

		if (middle->address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
NOKPROBE_SYMBOL(search_batch);

static __always_inline const struct sp_batched_kprobe *first_at(unsigned long address)
{
	return likely(batch->address == address) ? batch : search_batch(address);
}

static __always_inline void run(const struct sp_batched_kprobe *member, struct pt_regs *regs)
{
	struct kprobe *kprobe = READ_ONCE(member->kprobe);

	if (unlikely(!kprobe))
		return;
	if (member->probe)
		sp_fire_at_kernel_entry(member->probe, regs, kprobe, member->argument_layout, NULL);
	/* An int3 handler counts as an NMI. A kretprobe inside one would corrupt its state. */
	else if (unlikely(in_nmi()) && member->hooks_return)
		kprobe->nmissed++;
	else
		kprobe->pre_handler(kprobe, regs);
}

static noinline void count_missed(unsigned long address)
{
	for (const struct sp_batched_kprobe *member = first_at(address); member->address == address;
	     member++) {
		struct kprobe *kprobe = READ_ONCE(member->kprobe);

		if (kprobe)
			kprobe->nmissed++;
	}
}
NOKPROBE_SYMBOL(count_missed);

static __always_inline void run_all(unsigned long address, struct pt_regs *regs, bool has_regs)
{
	if (unlikely(!sp_session_is_running()))
		return;
	preempt_disable_notrace();
	this_cpu_inc(sp_kprobe_depth);
	if (unlikely(this_cpu_read(sp_kprobe_depth) > 1 || !has_regs || !rcu_is_watching()))
		count_missed(address);
	else
		for (const struct sp_batched_kprobe *member = first_at(address);
		     member->address == address; member++)
			run(member, regs);
	this_cpu_dec(sp_kprobe_depth);
	preempt_enable_notrace();
}

static notrace void on_call(unsigned long address, unsigned long caller __always_unused,
			    struct ftrace_ops *ops __always_unused, struct ftrace_regs *saved)
{
	run_all(address, ftrace_get_regs(saved), ftrace_get_regs(saved));
}
NOKPROBE_SYMBOL(on_call);

static struct ftrace_ops callback = { .func = on_call, .flags = FTRACE_OPS_FL_SAVE_REGS };

#if defined(CONFIG_X86_64) && defined(CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS)
/* ftrace has saved only the arguments and the sp, which is all that a kretprobe needs. */
static notrace void on_call_with_arguments(unsigned long address,
					   unsigned long caller __always_unused,
					   struct ftrace_ops *ops __always_unused,
					   struct ftrace_regs *saved)
{
	run_all(address, &arch_ftrace_regs(saved)->regs, true);
}
NOKPROBE_SYMBOL(on_call_with_arguments);

static void save_fewer_registers(void)
{
	callback.func = on_call_with_arguments;
	callback.flags &= ~FTRACE_OPS_FL_SAVE_REGS;
}
#else
static void save_fewer_registers(void)
{
}
#endif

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
	if (!sp_script.kprobes_use_registers)
		save_fewer_registers();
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
