// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the processes whose tables are worth a later start of the run. */
#include <linux/file.h>
#include <linux/namei.h>
#include <linux/slab.h>

#include "preload.h"
#include "vma_scan.h"
#include "../arch/stacks.h"
#include "../mm_lock.h"
#include "../targets.h"

/* Idle processes are preloaded only until there are this many objects. */
#define IDLE_OBJECT_LIMIT 100
/* A thread counts as busy if it has used this share of a CPU since it started. */
#define BUSY_DIVISOR 100
#define TARGET_LOCK_TIMEOUT HZ
#define BYSTANDER_LOCK_TIMEOUT (HZ / 100)

/* Takes a reference to each of the first `capacity`, and returns how many there are in all. */
static u32 list_user_processes(struct pid **processes, u32 capacity)
{
	struct task_struct *task;
	u32 count = 0;

	rcu_read_lock();
	for_each_process(task) {
		if ((task->flags & PF_KTHREAD) || sp_task_is_staprun(task))
			continue;
		if (count < capacity)
			processes[count] = get_pid(task_tgid(task));
		count++;
	}
	rcu_read_unlock();
	return count;
}

void sp_for_each_user_process(void (*visit)(struct pid *process))
{
	/* There is room to spare for processes that start between the two passes. */
	const u32 capacity = 2 * list_user_processes(NULL, 0);
	struct pid **processes = kvcalloc(capacity, sizeof(*processes), GFP_KERNEL);
	u32 count = processes ? list_user_processes(processes, capacity) : 0;

	for (count = min(count, capacity); count--;) {
		visit(processes[count]);
		put_pid(processes[count]);
	}
	kvfree(processes);
}

static bool is_busy(struct pid *process)
{
	const u64 now = ktime_get_ns();
	struct task_struct *leader, *thread;
	bool busy = false;

	rcu_read_lock();
	leader = pid_task(process, PIDTYPE_TGID);
	if (leader)
		for_each_thread(leader, thread)
			busy |= task_is_running(thread) ||
				thread->se.sum_exec_runtime >
					(now - thread->start_time) / BUSY_DIVISOR;
	rcu_read_unlock();
	return busy;
}

static void preload_if_target(struct pid *process)
{
	if (sp_target_set_has_id(pid_nr(process)))
		sp_scan_process(process, TARGET_LOCK_TIMEOUT);
}

static void preload_bystander(struct pid *process)
{
	sp_scan_process(process, BYSTANDER_LOCK_TIMEOUT);
}

static void preload_if_busy(struct pid *process)
{
	if (is_busy(process))
		sp_scan_process(process, TARGET_LOCK_TIMEOUT);
}

static void preload_within_limit(struct pid *process)
{
	if (sp_object_count() < IDLE_OBJECT_LIMIT)
		preload_bystander(process);
}

/* Every native process has the same vDSO as staprun. */
static void preload_vdso(void)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;

	if (!sp_wait_for_mm_lock(mm, TARGET_LOCK_TIMEOUT))
		return;
	vma = vma_lookup(mm, (unsigned long)mm->context.vdso);
	if (vma && sp_is_vdso(vma))
		sp_object_of_vdso(vma);
	mmap_read_unlock(mm);
}

void sp_preload_processes(enum sp_preload_scope scope)
{
	/* Few stacks of probes on user code pass through it, and those wait for its tables. */
	if (scope != SP_PRELOAD_TARGET)
		preload_vdso();
	/* The -c child still runs staprun's code. staprun names the command's files instead. */
	if (sp_target_is_stopped())
		return;
	if (scope == SP_PRELOAD_TARGET) {
		sp_scan_process(sp_target_process(), TARGET_LOCK_TIMEOUT);
	} else if (sp_target_process()) {
		sp_for_each_user_process(preload_if_target);
	} else if (scope == SP_PRELOAD_ALL) {
		sp_for_each_user_process(preload_bystander);
	} else {
		sp_for_each_user_process(preload_if_busy);
		sp_for_each_user_process(preload_within_limit);
	}
}

void sp_preload_file(const char *name)
{
	struct file *file = ERR_PTR(-EINVAL);
	struct path path;

	if (kern_path(name, LOOKUP_FOLLOW, &path))
		return;
	/* Opening anything else, such as a device, can have effects. */
	if (d_is_reg(path.dentry))
		file = dentry_open(&path, O_RDONLY | O_LARGEFILE | O_NONBLOCK, current_cred());
	path_put(&path);
	if (IS_ERR(file))
		return;
	sp_objects_reserve();
	/* On overlayfs, a mapping of the file will have the inode of the layer beneath. */
	sp_object_of_file(file, d_real_inode(file->f_path.dentry), (struct sp_file_range){}, NULL);
	fput(file);
}
