// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A kprobe on the function that reports each new mapping to perf. A process that maps a file whose
 * tables are not loaded is held on its way back to user mode, before it can run that code.
 */
#include <linux/binfmts.h>
#include <linux/file.h>
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/sched/rt.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "../compat.h"
#include "../fuse.h"
#include "../hook.h"
#include "../mm_lock.h"
#include "../removal.h"
#include "mappings.h"
#include "watch.h"
#include "../arch/stacks.h"
#include "../targets.h"

/* How long a process that the user did not name may be held, once for each new file. */
#define BYSTANDER_PATIENCE (HZ / 4)

#define HOLDS 64

/* With no target, what is loaded before the start; the rest comes on demand. */
#define FIRST_OBJECTS 100
#define FIRST_PROCESSES 256

struct hold {
	struct callback_head work;
	const struct sp_object *object; /* NULL while the hold is free */
	unsigned long patience;
};

static struct hold holds[HOLDS];
static bool is_watching, sees_moves, is_anticipating, has_held;
/* A hold may run after the session has ended, when the objects are gone. */
static DECLARE_RWSEM(holds_lock);

static const struct sp_object *meet_vdso(struct mm_struct *mm)
{
	const struct sp_object *vdso = NULL;
	struct vm_area_struct *vma;

	if (!mmap_read_trylock(mm))
		return NULL;
	vma = vma_lookup(mm, (unsigned long)mm->context.vdso);
	if (vma && sp_is_vdso(vma))
		vdso = sp_object_of_vdso(vma);
	mmap_read_unlock(mm);
	return vdso;
}

static void run_hold(struct callback_head *work)
{
	struct hold *hold = container_of(work, struct hold, work);

	down_read(&holds_lock);
	if (current->mm && READ_ONCE(is_watching))
		sp_object_wait(hold->object, hold->patience);
	up_read(&holds_lock);
	/* sp_wait_for_holds() keeps the code for the rest. */
	module_put(THIS_MODULE);
	/* Pairs with sp_watch_stop() and hold_current(). */
	smp_store_release(&hold->object, NULL);
}

static void hold_current(const struct sp_object *object, unsigned long patience)
{
	struct hold *hold;

	for (hold = holds; hold < holds + HOLDS; hold++) {
		if (cmpxchg(&hold->object, NULL, object))
			continue;
		hold->patience = patience;
		init_task_work(&hold->work, run_hold);
		WRITE_ONCE(has_held, true);
		__module_get(THIS_MODULE);
		if (!sp_run_before_user_mode(&hold->work)) {
			module_put(THIS_MODULE);
			WRITE_ONCE(hold->object, NULL);
		}
		return;
	}
}

bool sp_watch_anticipates(void)
{
	return READ_ONCE(is_anticipating);
}

static bool is_watched_process(void)
{
	return sp_watch_anticipates() && !sp_current_is_staprun() &&
	       (!sp_target_process() || sp_target_set_has(current));
}

/* A hold keeps the module loaded, so a bystander must be sure to return: not stop for a debugger.
 */
static void hold_if_pending(const struct sp_object *object)
{
	if (!object || !sp_object_is_pending(object))
		return;
	if (sp_target_process())
		hold_current(object, SP_PATIENCE);
	else if (!rt_prio(current->prio) && !current->ptrace)
		hold_current(object, BYSTANDER_PATIENCE);
}

/* In both of these probes, the caller has the mm locked for writing. */
static int forget_mapping(struct kprobe *probe, struct pt_regs *regs)
{
	const struct vm_area_struct *vma = (void *)regs_get_kernel_argument(regs, 0);

	if (vma->vm_flags & VM_EXEC)
		sp_space_forget(vma->vm_mm, vma->vm_start, vma->vm_end);
	return 0;
}

static int note_mapping(struct kprobe *probe, struct pt_regs *regs)
{
	struct vm_area_struct *vma = (void *)regs_get_kernel_argument(regs, 0);
	struct sp_mapping mapping;

	/* A special mapping, such as the vDSO, cannot be told from generated code yet. */
	if (!(vma->vm_flags & VM_EXEC) || (!vma->vm_file && vma->vm_ops) || !is_watched_process())
		return forget_mapping(probe, regs);
	sp_learn_mapping(vma, task_tgid(current), &mapping);
	/* The rest of the call may wait for a FUSE server: this file's, or an interpreter's. */
	if (!current->in_execve && !sp_is_fuse_file(vma->vm_file))
		hold_if_pending(mapping.object);
	return 0;
}

/* The program, its interpreter and the vDSO are mapped. A 32-bit program has a vDSO of its own. */
static void note_exec(void *hook, struct task_struct *task, pid_t old_pid,
		      struct linux_binprm *binary)
{
	const unsigned long places[] = { task->mm->start_code,
					 instruction_pointer(task_pt_regs(task)) };
	struct sp_mapping mapping;

	if (!is_watched_process())
		return;
	for (int i = 0; i < ARRAY_SIZE(places); i++)
		if (sp_space_find(task->mm, places[i], &mapping))
			hold_if_pending(mapping.object);
	hold_if_pending(meet_vdso(task->mm));
}

static struct kprobe mapping_probe = {
	.symbol_name = "perf_event_mmap",
	.pre_handler = note_mapping,
};

/* perf is not told of mremap(). */
static struct kprobe moving_probe = {
	.symbol_name = "mremap_userfaultfd_prep",
	.pre_handler = forget_mapping,
};

static struct sp_hook exec_hooks[] = { { "sched_process_exec", note_exec }, {} };

int sp_watch_start(bool anticipates)
{
	int error = sp_target_set_start();

	if (error)
		return error;
	/* Without the probe, walks still find every object; more of the first ones are cut. */
	if (register_kprobe(&mapping_probe)) {
		sp_target_set_stop();
		return 0;
	}
	is_watching = true;
	sees_moves = !register_kprobe(&moving_probe);
	WRITE_ONCE(is_anticipating, anticipates);
	return sp_spaces_open() ?: anticipates ? sp_hooks_attach(exec_hooks) : 0;
}

void sp_watch_stop(void)
{
	const unsigned long deadline = jiffies + HZ;
	const struct hold *hold;

	if (!is_watching)
		return;
	down_write(&holds_lock);
	is_watching = false;
	up_write(&holds_lock);
	sp_hooks_detach(exec_hooks);
	sp_unregister_kprobes((struct kprobe *[]){ &mapping_probe, &moving_probe }, 1 + sees_moves);
	sp_target_set_stop();
	/* Task work cannot be cancelled. One that is late keeps the module loaded, and no more. */
	for (hold = holds; hold < holds + HOLDS; hold++)
		while (smp_load_acquire(&hold->object) && time_before(jiffies, deadline))
			schedule_timeout_idle(1);
}

void sp_wait_for_holds(void)
{
	if (has_held)
		synchronize_rcu_tasks();
}

static void meet_process(struct pid *process)
{
	struct task_struct *task = get_pid_task(process, PIDTYPE_PID);
	struct mm_struct *mm = task ? get_task_mm(task) : NULL;

	if (mm && sp_wait_for_mm_lock(mm, sp_target_process() ? HZ : HZ / 100)) {
		sp_learn_mappings(mm, process, UINT_MAX);
		mmap_read_unlock(mm);
	}
	if (mm)
		mmput(mm);
	if (task)
		put_task_struct(task);
	sp_objects_top_up();
}

static bool is_worth_meeting(struct task_struct *task, bool is_running)
{
	if ((task->flags & PF_KTHREAD) || sp_process_is_staprun(task_tgid(task)) ||
	    task_is_running(task) != is_running)
		return false;
	return !sp_target_process() || sp_target_set_has(task);
}

/* The youngest first: they are the likeliest to be what the user is after. */
static void meet_processes(struct pid **processes, bool running)
{
	struct task_struct *task;
	u32 count = 0, i;

	rcu_read_lock();
	for_each_process(task) {
		if (!is_worth_meeting(task, running))
			continue;
		if (count >= FIRST_PROCESSES)
			put_pid(processes[count % FIRST_PROCESSES]);
		processes[count++ % FIRST_PROCESSES] = get_pid(task_tgid(task));
	}
	rcu_read_unlock();
	for (i = 1; i <= min_t(u32, count, FIRST_PROCESSES); i++) {
		struct pid *process = processes[(count - i) % FIRST_PROCESSES];

		if (sp_target_process() || sp_object_count() < FIRST_OBJECTS)
			meet_process(process);
		put_pid(process);
	}
}

void sp_meet_running_processes(void)
{
	struct pid **processes;

	meet_vdso(current->mm);
	if (sp_target_is_held())
		return;
	meet_process(sp_target_process());
	processes =
		is_anticipating ? kcalloc(FIRST_PROCESSES, sizeof(*processes), GFP_KERNEL) : NULL;
	if (!processes)
		return;
	meet_processes(processes, true);
	meet_processes(processes, false);
	kfree(processes);
}

void sp_meet_file(const char *path)
{
	struct file *file = filp_open(path, O_RDONLY | O_LARGEFILE | O_NONBLOCK, 0);

	if (IS_ERR(file))
		return;
	/* Beneath an overlay, that is the inode which a mapping of the file will have. */
	if (S_ISREG(file_inode(file)->i_mode))
		sp_object_of_file(file, d_real_inode(file->f_path.dentry), NULL);
	fput(file);
	sp_objects_top_up();
}
