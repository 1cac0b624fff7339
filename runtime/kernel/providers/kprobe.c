// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes on the kernel's instructions. Those in a module are armed for as long as it is loaded. */
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>

#include "arming.h"
#include "calls.h"
#include "kprobe_batch.h"
#include "../arch/cpu.h"
#include "../removal.h"
#include <spile/providers/kprobe.h>

/* Calls that a return probe can follow at once, unless .maxactive says. Many tasks may sleep. */
#define RETURN_BUDGET 65536
#define MOST_RETURNS 1024
#define FEWEST_RETURNS 16
#define VMALLOC_OVERHEAD 256 /* its records of one area */

struct kernel_probe {
	struct kretprobe returns; /* a plain probe uses only its `kp` */
	const struct sp_kprobe_point *point;
	const struct sp_probe *entry;
	unsigned long nested, unfollowed; /* events that the kernel missed */
	bool is_armed;
};

/* Serialises arming with the module notifier. Handlers read only what is fixed while a probe is
 * armed. */
static DEFINE_MUTEX(probes_lock);
static struct kernel_probe *probes;
static u32 probe_count;
static void **removal_list;		/* room for a pointer to each probe */
static struct sp_batched_kprobe *batch; /* and for a terminator; or NULL, to arm them one by one */
static struct sp_refusals refusals;

static bool is_right_caller(const struct kernel_probe *probe, unsigned long caller)
{
	unsigned long expected = (unsigned long)probe->returns.kp.addr + probe->point->caller;

	return !probe->point->caller || expected - caller <= SP_ENTRY_SKID;
}

static bool has_right_caller(const struct kernel_probe *probe, struct pt_regs *regs)
{
	return !probe->point->caller || is_right_caller(probe, sp_kernel_return_address(regs));
}

static int on_hit(struct kprobe *kprobe, struct pt_regs *regs)
{
	const struct kernel_probe *probe = container_of(kprobe, struct kernel_probe, returns.kp);
	struct sp_event event = {
		.regs = regs,
		.address = (unsigned long)kprobe->addr,
		.displaced = &kprobe->opcode,
		.flags = kprobe_ftrace(kprobe) ? SP_EVENT_AT_ENTRY : 0,
		.argument_layout = probe->point->argument_layout,
	};

	if (!has_right_caller(probe, regs))
		return 0;
	this_cpu_inc(sp_kprobe_depth);
	sp_fire(&probe->point->probe, &event);
	this_cpu_dec(sp_kprobe_depth);
	return 0;
}
NOKPROBE_SYMBOL(on_hit);

/* NULL once the probe is unregistered. */
static const struct kernel_probe *probe_of(struct kretprobe_instance *instance)
{
	struct kretprobe *returns = get_kretprobe(instance);

	return returns ? container_of(returns, struct kernel_probe, returns) : NULL;
}

static struct sp_saved_values *values_of(struct kretprobe_instance *instance)
{
	return (struct sp_saved_values *)instance->data;
}

/* Both return 0 to follow the call to its return. */
static int save_at_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct kernel_probe *probe = probe_of(instance);
	struct sp_saved_values *values = values_of(instance);

	if (!probe)
		return 1;
	/* The instance's last call may have ended with its task, and never have returned. */
	sp_forget_saved_values(values);
	sp_fire_at_kernel_entry(probe->entry, regs, &probe->returns.kp,
				probe->point->argument_layout, values);
	return !sp_has_saved_values(values);
}
NOKPROBE_SYMBOL(save_at_entry);

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct kernel_probe *probe = probe_of(instance);
	int result;

	if (!probe || !sp_session_is_running() || !has_right_caller(probe, regs))
		return 1;
	this_cpu_inc(sp_kprobe_depth);
	result = probe->entry && save_at_entry(instance, regs);
	this_cpu_dec(sp_kprobe_depth);
	return result;
}
NOKPROBE_SYMBOL(on_entry);

static __always_inline void fire_return(struct kretprobe_instance *instance, struct pt_regs *regs,
					struct sp_saved_values *values)
{
	const struct kernel_probe *probe = probe_of(instance);

	if (!probe)
		return;
#ifndef SP_HAVE_KRETPROBE_RETURN_IP
	/* These kernels leave the trampoline's address there, and ignore it afterwards. */
	instruction_pointer_set(regs, (unsigned long)instance->ret_addr);
#endif
	this_cpu_inc(sp_kprobe_depth);
	sp_fire_at_kernel_return(&probe->point->probe, regs, (unsigned long)probe->returns.kp.addr,
				 values);
	this_cpu_dec(sp_kprobe_depth);
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	fire_return(instance, regs, NULL);
	return 0;
}
NOKPROBE_SYMBOL(on_return);

static int on_return_with_values(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	fire_return(instance, regs, values_of(instance));
	sp_forget_saved_values(values_of(instance));
	return 0;
}
NOKPROBE_SYMBOL(on_return_with_values);

static size_t data_size_of(const struct kernel_probe *probe)
{
	return probe->entry ? sizeof(struct sp_saved_values) : 0;
}

static bool is_return(const struct kernel_probe *probe)
{
	return probe->point->pairing.role == SP_ROLE_RETURN;
}

static int max_active_of(const struct sp_kprobe_point *point)
{
	int share = clamp_t(int, RETURN_BUDGET / probe_count, FEWEST_RETURNS, MOST_RETURNS);

	return point->max_active ?: max_t(int, share, 2 * num_possible_cpus());
}

/* The handlers rely on an instance's data being zero at first, which old kernels do not ensure. */
static int register_zeroed_kretprobe(struct kretprobe *returns)
{
#ifdef SP_HAVE_GET_KRETPROBE
	return register_kretprobe(returns);
#else
	bool is_disabled = kprobe_disabled(&returns->kp);
	struct kretprobe_instance *instance;
	int error;

	returns->kp.flags |= KPROBE_FLAG_DISABLED;
	error = register_kretprobe(returns);
	if (error)
		return error;
	hlist_for_each_entry(instance, &returns->free_instances, hlist)
		memset(instance->data, 0, returns->data_size);
	error = is_disabled ? 0 : enable_kretprobe(returns);
	if (error)
		sp_unregister_kretprobes(&returns, 1);
	return error;
#endif
}

static int register_probe(struct kernel_probe *probe, bool is_disabled)
{
	const struct sp_kprobe_point *point = probe->point;
	struct kretprobe *returns = &probe->returns;
	int error;

	memset(returns, 0, sizeof(*returns));
	returns->kp.flags = is_disabled ? KPROBE_FLAG_DISABLED : 0;
	if (point->symbol) {
		returns->kp.symbol_name = point->symbol;
		returns->kp.offset = point->offset;
	} else {
		returns->kp.addr = (kprobe_opcode_t *)point->offset;
	}
	if (is_return(probe)) {
		returns->entry_handler = on_entry;
		returns->handler = probe->entry ? on_return_with_values : on_return;
		returns->data_size = data_size_of(probe);
		returns->maxactive = max_active_of(point);
		error = register_zeroed_kretprobe(returns);
	} else {
		returns->kp.pre_handler = on_hit;
		error = register_kprobe(&returns->kp);
	}
	probe->is_armed = !error;
	cond_resched();
	return error;
}

static const char *reason_for(int error)
{
	switch (error) {
	case -ENOENT:
		return "it has no such function";
	case -EINVAL:
		return "probing there is unsafe, or the code was discarded after start-up";
	case -EILSEQ:
		return "no instruction starts there";
	case -EADDRNOTAVAIL:
		return "several functions have that name";
	case -EBUSY:
		return "the instruction is being patched by something else";
	case -ENOMEM:
		return "there is not enough memory";
	default:
		return "it could not write the breakpoint";
	}
}

/* By name, because a module that is being unloaded no longer records its init code's address. */
static bool is_in(const struct kernel_probe *probe, const struct module *module)
{
	return probe->point->module && !strcmp(probe->point->module, module->name);
}

/*
 * Old kernels take a lock in the return trampoline, and keep kprobes from firing meanwhile. The
 * batch cannot see that, so its return probe on the unlocking function would deadlock.
 */
static bool can_be_batched(const struct kernel_probe *probe)
{
#ifdef SP_HAVE_GET_KRETPROBE
	return batch;
#else
	return batch && !is_return(probe);
#endif
}

/* `module` is NULL when the run starts. Returns an error only if the run cannot go on. */
static int arm_probe(struct kernel_probe *probe, const struct module *module)
{
	const struct sp_kprobe_point *point = probe->point;
	int error;

	if (probe->is_armed || point->pairing.role == SP_ROLE_ENTRY)
		return 0;
	if (module && !is_in(probe, module))
		return 0;
	if (!module && fatal_signal_pending(current))
		return -EINTR;
	error = register_probe(probe, !module && can_be_batched(probe));
	if (!error && kprobe_disabled(&probe->returns.kp) && !kprobe_ftrace(&probe->returns.kp))
		error = enable_kprobe(&probe->returns.kp);
	if (!error || (error == -ENOENT && point->module && !module))
		return 0;
	if (point->from_wildcard || module) {
		sp_refusals_add(&refusals, &point->probe, reason_for(error));
		return 0;
	}
	sp_report_refusal(&point->probe, reason_for(error));
	return error;
}

static int arm_probes(const struct module *module)
{
	int error = 0;

	/* Backwards, because of several kprobes at one address, the last to be registered runs
	 * first. */
	for (u32 i = probe_count; !error && i--;)
		error = arm_probe(&probes[i], module);
	return error;
}

static struct sp_batched_kprobe join_batch(struct kernel_probe *probe)
{
	const struct sp_kprobe_point *point = probe->point;

	/* The batch does the rest of what on_entry() does. */
	if (!point->caller)
		probe->returns.entry_handler = probe->entry ? save_at_entry : NULL;
	return (struct sp_batched_kprobe){
		.kprobe = &probe->returns.kp,
		.hooks_return = is_return(probe),
		.argument_layout = point->argument_layout,
		.probe = is_return(probe) || point->caller ? NULL : &point->probe,
	};
}

/* Those on function entries have been left disabled. */
static void arm_batch(void)
{
	u32 count = 0;

	for (struct kernel_probe *probe = probes; probe < probes + probe_count; probe++)
		if (probe->is_armed && kprobe_disabled(&probe->returns.kp) &&
		    kprobe_ftrace(&probe->returns.kp))
			batch[count++] = join_batch(probe);
	if (sp_batch_arm(batch, count))
		return;
	while (count-- && !fatal_signal_pending(current)) {
		struct kernel_probe *probe =
			container_of(batch[count].kprobe, struct kernel_probe, returns.kp);
		int error;

		probe->returns.entry_handler = on_entry;
		error = enable_kprobe(batch[count].kprobe);
		if (error)
			sp_refusals_add(&refusals, &probe->point->probe, reason_for(error));
		cond_resched();
	}
}

/* Unregisters the kprobes or the kretprobes, all or one module's, with one grace period. */
static void unregister_probes(const struct module *module, bool returns)
{
	int count = 0;

	for (struct kernel_probe *probe = probes; probe < probes + probe_count; probe++) {
		if (!probe->is_armed || is_return(probe) != returns ||
		    (module && !is_in(probe, module) &&
		     !within_module((unsigned long)probe->returns.kp.addr, module)))
			continue;
		probe->is_armed = false;
		probe->nested += probe->returns.kp.nmissed;
		probe->unfollowed += probe->returns.nmissed;
		removal_list[count++] = returns ? (void *)&probe->returns : &probe->returns.kp;
	}
	if (returns)
		sp_unregister_kretprobes((struct kretprobe **)removal_list, count);
	else
		sp_unregister_kprobes((struct kprobe **)removal_list, count);
}

static void disarm_probes(const struct module *module)
{
	if (module)
		sp_batch_forget(module);
	else
		sp_batch_disarm();
	unregister_probes(module, false);
	unregister_probes(module, true);
}

static int on_module(struct notifier_block *block, unsigned long state, void *module)
{
	mutex_lock(&probes_lock);
	if (state == MODULE_STATE_COMING)
		arm_probes(module);
	else if (state == MODULE_STATE_GOING)
		disarm_probes(module);
	mutex_unlock(&probes_lock);
	return NOTIFY_DONE;
}

/* It runs after the kprobe core's notifier, which notes the module's blacklisted addresses. */
static struct notifier_block module_watcher = { .notifier_call = on_module, .priority = -1 };

static void release(const struct sp_probe_group *group)
{
	kvfree(batch);
	kvfree(removal_list);
	kvfree(probes);
}

/* What the kernel allocates for the calls that a kretprobe can follow at once. */
static u64 kretprobe_size(const struct kernel_probe *probe)
{
	const size_t instance_size = sizeof(struct kretprobe_instance) + data_size_of(probe);
	const u64 count = max_active_of(probe->point);
#ifdef SP_HAVE_OBJPOOL
	/* Each possible CPU gets whole pages, with a slot for every instance and its share of them.
	 */
	u64 cpus = num_possible_cpus();
	u64 share = DIV_ROUND_UP_ULL(count, cpus) * instance_size;

	return cpus *
	       (PAGE_ALIGN(roundup_pow_of_two(count) * sizeof(void *) + share + L1_CACHE_BYTES) +
		VMALLOC_OVERHEAD);
#else

	return count * roundup_pow_of_two(instance_size);
#endif
}

/* The kernel allocates that even if it must wake the OOM killer. */
static bool returns_are_affordable(void)
{
	u64 limit = sp_script.limits.memory, size = 0;

	for (const struct kernel_probe *probe = probes; probe < probes + probe_count; probe++) {
		if (!is_return(probe))
			continue;
		size += kretprobe_size(probe);
		/* MAXMEMORY bounds only what the script asks for. */
		if (!probe->point->max_active)
			limit += kretprobe_size(probe);
	}
	limit = min_t(u64, limit, (u64)si_mem_available() / 2 * PAGE_SIZE);
	if (size > limit)
		sp_report_error(
			"the return probes would take %llu kB, and %llu kB can be spared\n"
			"  hint: lower .maxactive(N) or -DKRETACTIVE, or probe fewer functions",
			size / SZ_1K, limit / SZ_1K);
	return size <= limit;
}

static int prepare(const struct sp_probe_group *group)
{
	const struct sp_kprobe_point *points = group->points;

	probe_count = group->count;
	probes = sp_probes_new(group, sizeof(*probes));
	removal_list = probes ? sp_probes_new(group, sizeof(*removal_list)) : NULL;
	if (!removal_list) {
		release(group);
		return -ENOMEM;
	}
	batch = kvcalloc(group->count + 1, sizeof(*batch), GFP_KERNEL);
	for (u32 i = 0; i < probe_count; i++) {
		probes[i].point = &points[i];
		probes[i].entry = sp_entry_probe(group, &points[i], sizeof(*points));
	}
	if (returns_are_affordable())
		return 0;
	release(group);
	return -ENOMEM;
}

static void disarm(const struct sp_probe_group *group)
{
	/* From here on, the kprobe core handles the probes of a module that is unloaded. */
	unregister_module_notifier(&module_watcher);
	disarm_probes(NULL);
}

static int arm(const struct sp_probe_group *group)
{
	int error = register_module_notifier(&module_watcher);

	if (error) {
		sp_report_error("cannot watch for modules (error %d)", error);
		return error;
	}
	mutex_lock(&probes_lock);
	error = arm_probes(NULL);
	if (!error && batch)
		arm_batch();
	sp_refusals_report(&refusals);
	mutex_unlock(&probes_lock);
	if (error)
		disarm(group);
	return error;
}

static void report(const struct sp_probe_group *group)
{
	const struct kernel_probe *worst = probes;
	u64 nested = 0, unfollowed = 0;

	sp_refusals_report(&refusals);
	for (const struct kernel_probe *probe = probes; probe < probes + probe_count; probe++) {
		nested += probe->nested;
		unfollowed += probe->unfollowed;
		if (probe->unfollowed > worst->unfollowed)
			worst = probe;
	}
	if (nested)
		sp_report_warning(
			"%llu kernel events were missed because they came while another kernel probe was running; probe fewer functions",
			nested);
	if (unfollowed)
		sp_report_warning(
			"%llu returns were missed, most at %s, because over %d calls were under way; raise that with .maxactive(N) or -DKRETACTIVE=N",
			unfollowed, worst->point->probe.point, worst->returns.maxactive);
}

const struct sp_provider sp_kprobe_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
