// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The kernel has no tracepoint for new mappings, so this probes perf_event_mmap(), which reports
 * each mmap and mprotect to perf, and copy_vma(), which mremap calls to move a VMA. Both are called
 * with the mmap lock held for writing. No callback in this file may sleep.
 */
#include <linux/binfmts.h>
#include <linux/kprobes.h>
#include <trace/events/sched.h>

#include "mmap_watch.h"
#include "stall.h"
#include "vma_scan.h"
#include "../arch/stacks.h"
#include "../fuse.h"
#include "../hook.h"
#include "../removal.h"
#include "../targets.h"

static bool has_target_set, probes_mmap, probes_mremap, is_preloading;
/* Calls of perf_event_mmap() that hold a kretprobe instance, in order to stall when they return. */
static atomic_t awaited_returns;

bool sp_mmap_watch_preloads(void)
{
	return READ_ONCE(is_preloading);
}

/* Whether the current process's tables are preloaded: it is a target, or there is no target. */
static bool current_is_watched(void)
{
	return sp_mmap_watch_preloads() && !sp_task_is_staprun(current) &&
	       (!sp_target_process() || sp_target_set_has(current));
}

static bool is_scanned(const struct mm_struct *mm)
{
	return sp_mmap_watch_preloads() &&
	       sp_vma_cache_is_scanned(sp_address_space_id(&mm->context));
}

/* Returns 0 to have on_mmap_return() called. */
static int on_mmap(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct vm_area_struct *vma = (void *)regs_get_kernel_argument(regs, 0);
	struct sp_mapping mapping;
	bool is_watched;

	if (!(vma->vm_flags & VM_EXEC))
		return 1;
	is_watched = current_is_watched();
	/* A special mapping, such as the vDSO, cannot be told from generated code yet. */
	if ((!vma->vm_file && vma->vm_ops) || (!is_watched && !is_scanned(vma->vm_mm))) {
		sp_vma_cache_invalidate(vma->vm_mm, vma->vm_start, vma->vm_end);
		return 1;
	}
	sp_register_vma(vma, task_tgid(current), &mapping);
	/*
	 * A queued stall pins the module, so none is queued if the rest of the system call may wait
	 * for a FUSE server. exec may, for the interpreter; on_exec() stalls it instead.
	 */
	if (!is_watched || current->in_execve || sp_is_fuse_file(vma->vm_file) ||
	    !sp_stall_is_needed(mapping.object) ||
	    !atomic_add_unless(&awaited_returns, 1, SP_MAX_QUEUED_STALLS))
		return 1;
	*(struct sp_object **)instance->data = mapping.object;
	return 0;
}

/* on_mmap() may run in a breakpoint trap, which counts as NMI. This runs in task context. */
static int on_mmap_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	sp_stall_current(*(struct sp_object **)instance->data);
	atomic_dec(&awaited_returns);
	return 0;
}

static int on_mremap(struct kprobe *probe, struct pt_regs *regs)
{
	const struct vm_area_struct *vma =
		*(struct vm_area_struct **)regs_get_kernel_argument(regs, 0);
	const unsigned long start = regs_get_kernel_argument(regs, 1);

	if (!(vma->vm_flags & VM_EXEC))
		return 0;
	sp_vma_cache_invalidate(vma->vm_mm, start, start + regs_get_kernel_argument(regs, 2));
	if (is_scanned(vma->vm_mm))
		sp_request_vma_scan(task_tgid(current), start);
	return 0;
}

/* Runs in the parent, before the child's first instruction. */
static void on_fork(void *hook, struct task_struct *parent, struct task_struct *child)
{
	if (child->mm && parent->mm && child->mm != parent->mm && is_scanned(parent->mm))
		sp_scan_new_mm(child, NULL);
}

static void stall_if_needed(const struct sp_object *object)
{
	if (sp_stall_is_needed(object))
		sp_stall_current(object);
}

/* The program, its interpreter and the vDSO are mapped by now. */
static void on_exec(void *hook, struct task_struct *task, pid_t old_pid,
		    struct linux_binprm *binary)
{
	if (current_is_watched())
		sp_scan_new_mm(task, stall_if_needed);
}

static struct kretprobe mmap_probe = {
	.kp.symbol_name = "perf_event_mmap",
	.entry_handler = on_mmap,
	.handler = on_mmap_return,
	.data_size = sizeof(struct sp_object *),
};

static struct kprobe mremap_probe = { .symbol_name = "copy_vma", .pre_handler = on_mremap };

static struct sp_hook hooks[] = {
	SP_HOOK(sched_process_fork, on_fork),
	SP_HOOK(sched_process_exec, on_exec),
	{},
};

int sp_mmap_watch_start(bool preloads)
{
	int error = sp_target_set_start();

	if (error)
		return error;
	has_target_set = true;
	/* A missed call would leave the cache wrong, so there is always an instance for each CPU.
	 */
	mmap_probe.maxactive = SP_MAX_QUEUED_STALLS + 2 * num_possible_cpus();
	probes_mmap = !register_kretprobe(&mmap_probe);
	probes_mremap = probes_mmap && !register_kprobe(&mremap_probe);
	/* Without the cache, every lookup reads the VMAs, and fails if the mmap lock is taken. */
	error = probes_mremap ? sp_vma_cache_open() : 0;
	if (error || !preloads)
		return error;
	if (probes_mremap)
		sp_vma_scans_enable();
	sp_stalls_open();
	WRITE_ONCE(is_preloading, true);
	return sp_hooks_attach(hooks);
}

void sp_mmap_watch_stop(void)
{
	if (!has_target_set)
		return;
	sp_hooks_detach(hooks);
	sp_unregister_kprobes((struct kprobe *[]){ &mremap_probe }, probes_mremap);
	sp_unregister_kretprobes((struct kretprobe *[]){ &mmap_probe }, probes_mmap);
	sp_vma_scans_disable();
	sp_stalls_close();
	sp_target_set_stop();
}
