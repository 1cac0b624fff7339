// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A handler cannot always take the mmap lock: another thread may hold it, and under PREEMPT_RT it
 * cannot be taken in an interrupt at all. So VMAs are cached ahead of need, and a handler that
 * misses the cache asks a worker to fill it for the next one.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/workqueue.h>

#include "elf_layout.h"
#include "vma_scan.h"
#include "../arch/stacks.h"
#include "../interrupt.h"
#include "../mm_lock.h"
#include "../targets.h"

#define MAX_ATOMIC_VMAS 512
#define WORKER_LOCK_TIMEOUT (HZ / 10)
#define REQUEST_SLOTS 64

/* No lock: a request overwrites any other in its slot, and a mixed-up pair does no harm. */
static struct request {
	pid_t pid; /* 0 if the slot is free */
	unsigned long address;
} requests[REQUEST_SLOTS];
static bool requests_are_enabled;

static struct vm_area_struct *next_vma(struct vm_area_struct *vma)
{
	return find_vma(vma->vm_mm, vma->vm_end);
}

static void describe_vma(struct vm_area_struct *vma, struct pid *process,
			 struct sp_mapping *mapping)
{
	struct sp_code_source source;

	*mapping = (struct sp_mapping){ .start = vma->vm_start, .end = vma->vm_end };
	if (!vma->vm_file && sp_is_vdso(vma)) {
		mapping->object = sp_object_of_vdso(vma);
	} else if (sp_find_code_source(vma, &source)) {
		mapping->object = sp_object_of_file(source.file, file_inode(source.file),
						    source.range, process);
		mapping->offset = source.offset;
	}
}

/* False if the process's cache entry needs to grow. */
static bool cache_vma(struct vm_area_struct *vma, struct pid *process, struct sp_mapping *mapping)
{
	describe_vma(vma, process, mapping);
	return sp_vma_cache_insert(vma->vm_mm, pid_nr(process), mapping);
}

void sp_register_vma(struct vm_area_struct *vma, struct pid *process, struct sp_mapping *mapping)
{
	if (!cache_vma(vma, process, mapping))
		sp_request_vma_scan(process, 0);
}

void sp_scan_new_mm(struct task_struct *task, void (*visit)(const struct sp_object *object))
{
	struct mm_struct *mm = task->mm;
	struct sp_mapping mapping;
	bool has_room = true;

	if (mm->map_count > MAX_ATOMIC_VMAS || !mmap_read_trylock(mm)) {
		sp_request_vma_scan(task_tgid(task), 0);
		return;
	}
	for (struct vm_area_struct *vma = find_vma(mm, 0); vma; vma = next_vma(vma)) {
		if (!(vma->vm_flags & VM_EXEC))
			continue;
		has_room = cache_vma(vma, task_tgid(task), &mapping);
		if (visit)
			visit(mapping.object);
	}
	if (has_room)
		sp_vma_cache_set_scanned(mm);
	else
		sp_request_vma_scan(task_tgid(task), 0);
	mmap_read_unlock(mm);
}

/* Gives the process's mm, pinned and locked for reading; or NULL. */
static struct mm_struct *lock_process_mm(struct pid *process, unsigned long timeout)
{
	struct task_struct *leader, *thread;
	struct mm_struct *mm = NULL;

	rcu_read_lock();
	leader = pid_task(process, PIDTYPE_TGID);
	/* The leader may have exited before its threads. */
	if (leader)
		for_each_thread(leader, thread) {
			mm = get_task_mm(thread);
			if (mm)
				break;
		}
	rcu_read_unlock();
	if (!mm || sp_wait_for_mm_lock(mm, timeout))
		return mm;
	mmput(mm);
	return NULL;
}

static void unlock_process_mm(struct mm_struct *mm)
{
	mmap_read_unlock(mm);
	mmput(mm);
}

static void cache_vma_and_grow(struct vm_area_struct *vma, struct pid *process)
{
	struct sp_mapping mapping;

	if (!vma || !(vma->vm_flags & VM_EXEC))
		return;
	sp_objects_reserve();
	if (!cache_vma(vma, process, &mapping))
		sp_vma_cache_grow(vma->vm_mm);
}

static void scan_mm(struct mm_struct *mm, struct pid *process)
{
	for (struct vm_area_struct *vma = find_vma(mm, 0); vma; vma = next_vma(vma)) {
		cache_vma_and_grow(vma, process);
		cond_resched();
	}
	sp_vma_cache_set_scanned(mm);
}

void sp_scan_process(struct pid *process, unsigned long timeout)
{
	struct mm_struct *mm = lock_process_mm(process, timeout);

	if (!mm)
		return;
	scan_mm(mm, process);
	unlock_process_mm(mm);
}

void sp_mark_mapped_objects(struct pid *process)
{
	struct mm_struct *mm = lock_process_mm(process, WORKER_LOCK_TIMEOUT);

	if (!mm)
		return;
	for (struct vm_area_struct *vma = find_vma(mm, 0); vma; vma = next_vma(vma)) {
		struct sp_code_source source;

		if ((vma->vm_flags & VM_EXEC) && sp_find_code_source(vma, &source))
			sp_object_mark_file(file_inode(source.file), source.range);
		cond_resched();
	}
	unlock_process_mm(mm);
}

static void serve_request(pid_t pid, unsigned long address)
{
	struct mm_struct *mm;
	struct pid *process;

	rcu_read_lock();
	process = get_pid(find_pid_ns(pid, &init_pid_ns));
	rcu_read_unlock();
	mm = lock_process_mm(process, WORKER_LOCK_TIMEOUT);
	if (mm) {
		if (sp_vma_cache_is_scanned(sp_address_space_id(&mm->context)))
			cache_vma_and_grow(vma_lookup(mm, address), process);
		else
			scan_mm(mm, process);
		unlock_process_mm(mm);
	}
	put_pid(process);
}

static void serve_requests(struct work_struct *work)
{
	for (struct request *request = requests; request < requests + REQUEST_SLOTS; request++) {
		pid_t pid = xchg(&request->pid, 0);

		if (pid)
			serve_request(pid, READ_ONCE(request->address));
	}
}

static DECLARE_WORK(scan_work, serve_requests);

/* Handlers may hold scheduler locks, so they cannot queue the work themselves. */
static void queue_scan_work(struct irq_work *work)
{
	queue_work(system_unbound_wq, &scan_work);
}

static DEFINE_IRQ_WORK(scan_irq_work, queue_scan_work);

void sp_request_vma_scan(struct pid *process, unsigned long address)
{
	struct request *request = &requests[(u32)pid_nr(process) % REQUEST_SLOTS];

	if (!READ_ONCE(requests_are_enabled) || sp_task_is_staprun(current) ||
	    sp_is_stopped_target(current))
		return;
	WRITE_ONCE(request->address, address);
	if (xchg(&request->pid, pid_nr(process)) != pid_nr(process))
		sp_queue_irq_work(&scan_irq_work);
}

void sp_vma_scans_enable(void)
{
	WRITE_ONCE(requests_are_enabled, true);
}

void sp_vma_scans_disable(void)
{
	WRITE_ONCE(requests_are_enabled, false);
	irq_work_sync(&scan_irq_work);
	cancel_work_sync(&scan_work);
}
