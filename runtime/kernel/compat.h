/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Differences between kernels. The build puts this header before every file in runtime/kernel/.
 *
 * A helper that an older kernel lacks is defined here under its upstream name. An interface that
 * has changed gets one sp_ wrapper. A difference that concerns only one file is handled in that
 * file. The SP_HAVE_ macros come from features.list; nothing in the runtime looks at a version
 * number.
 */
#ifndef SPILE_KERNEL_COMPAT_H
#define SPILE_KERNEL_COMPAT_H

#include <linux/fs.h>
#include <linux/ftrace.h>
#include <linux/hrtimer.h>
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/proc_fs.h>
#include <linux/sched/signal.h>
#include <linux/uprobes.h>
#include <linux/workqueue.h>
#if __has_include(<linux/hex.h>)
#include <linux/hex.h>
#endif

/* Macros, so that forcing a test off cannot clash with the kernel's own definition. */
#ifndef SP_HAVE_VMA_LOOKUP
static inline struct vm_area_struct *sp_vma_lookup(struct mm_struct *mm, unsigned long address)
{
	struct vm_area_struct *vma = find_vma(mm, address);

	return vma && vma->vm_start <= address ? vma : NULL;
}
#define vma_lookup sp_vma_lookup
#endif

#ifndef SP_HAVE_VMA_ITERATOR
#define VMA_ITERATOR(name, mm, address) struct vm_area_struct *name = find_vma(mm, address)
#define for_each_vma(iterator, vma) for (; ((vma) = (iterator)); (iterator) = (iterator)->vm_next)
#endif

#ifndef SP_HAVE_FIND_GE_PID
#define find_ge_pid(number, namespace)                                                             \
	((struct pid *)idr_get_next(&(namespace)->idr, &(int){ number }))
#endif

#ifndef SP_HAVE_INTERRUPT_CONTEXT_LEVEL
#define interrupt_context_level()                                                                  \
	(in_nmi() ? 3 : hardirq_count() ? 2 : in_serving_softirq() ? 1 : 0)
#endif

#ifndef task_is_running
#define task_is_running(task) (READ_ONCE((task)->state) == TASK_RUNNING)
#endif

#if defined(CONFIG_ARM64) && !defined(SP_HAVE_PFN_IS_MAP_MEMORY)
#define pfn_is_map_memory pfn_valid
#endif

#ifndef TASK_SIZE_MAX
#define TASK_SIZE_MAX TASK_SIZE_64
#endif

#ifndef try_cmpxchg
#define try_cmpxchg(pointer, expected, new)                                                        \
	({                                                                                         \
		typeof(*(pointer)) wanted_ = *(expected);                                          \
		(*(expected) = cmpxchg(pointer, wanted_, new)) == wanted_;                         \
	})
#endif

#ifndef SP_HAVE_PDE_DATA
#define pde_data PDE_DATA
#endif

#ifndef SP_HAVE_FILE_PERMISSION
#define file_permission(file, mask) inode_permission(file_inode(file), mask)
#endif

#ifndef SP_HAVE_FILE_OPEN_ROOT_PATH
#define file_open_root(root, ...) file_open_root((root)->dentry, (root)->mnt, __VA_ARGS__)
#endif

#ifndef SP_HAVE_GET_KRETPROBE
#define get_kretprobe(instance) ((instance)->rp)
#endif

#ifndef SP_HAVE_TRACE_PUTS_SIZE
#define __trace_puts(ip, text, ...) __trace_puts(ip, text)
#endif

/* The old name still exists, and using it logs a warning. */
#ifdef SP_HAVE_SYSTEM_DFL_WQ
#define system_unbound_wq system_dfl_wq
#endif

/* Parameters that callbacks on sched_switch and sched_process_exit have on some kernels. */
#ifdef SP_HAVE_SWITCH_STATE
#define SP_SCHED_SWITCH_EXTRA , unsigned int state
#else
#define SP_SCHED_SWITCH_EXTRA
#endif
#ifdef SP_HAVE_EXIT_GROUP_DEAD
#define SP_PROCESS_EXIT_EXTRA , bool group_dead
#else
#define SP_PROCESS_EXIT_EXTRA
#endif

static inline void sp_hrtimer_setup(struct hrtimer *timer,
				    enum hrtimer_restart (*function)(struct hrtimer *),
				    clockid_t clock, enum hrtimer_mode mode)
{
#ifdef SP_HAVE_HRTIMER_SETUP
	hrtimer_setup(timer, function, clock, mode);
#else
	hrtimer_init(timer, clock, mode);
	timer->function = function;
#endif
}

#ifndef SP_HAVE_FTRACE_FREE_FILTER
#define ftrace_free_filter(ops) ftrace_set_filter(ops, NULL, 0, 1)
#endif
#ifndef SP_HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#define ftrace_get_regs(regs) (regs)
#endif
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(regs) (regs)
#endif

/* A task that uses `mm`, or NULL if that is not known. The caller is in an RCU read section. */
static inline struct task_struct *sp_mm_owner(struct mm_struct *mm)
{
#ifdef CONFIG_MEMCG
	return rcu_dereference(mm->owner);
#else
	struct task_struct *process;

	if (mm == current->mm)
		return current;
	for_each_process(process)
		if (READ_ONCE(process->mm) == mm)
			return process;
	return NULL;
#endif
}

static inline struct timespec64 sp_inode_mtime(const struct inode *inode)
{
#ifdef SP_HAVE_INODE_GET_MTIME
	return inode_get_mtime(inode);
#else
	return inode->i_mtime;
#endif
}

static inline struct timespec64 sp_inode_ctime(const struct inode *inode)
{
#ifdef SP_HAVE_INODE_GET_CTIME
	return inode_get_ctime(inode);
#else
	return inode->i_ctime;
#endif
}

/* The path that a mapped file was opened by, rather than the one beneath an overlay. */
static inline const struct path *sp_file_user_path(struct file *file)
{
#ifdef SP_HAVE_FILE_USER_PATH
	return file_user_path(file);
#else
	return &file->f_path;
#endif
}

#ifdef CONFIG_UPROBES
/* Parameters that a consumer's callbacks have on some kernels. */
#ifdef SP_HAVE_UPROBE_SESSIONS
#define SP_UPROBE_HANDLER_EXTRA , __u64 *cookie
#else
#define SP_UPROBE_HANDLER_EXTRA
#endif
#ifdef SP_HAVE_UPROBE_FILTER_CONTEXT
#define SP_UPROBE_FILTER_EXTRA , enum uprobe_filter_ctx context
#else
#define SP_UPROBE_FILTER_EXTRA
#endif

/* Returns a handle for sp_uprobe_remove(), or an ERR_PTR. */
static inline void *sp_uprobe_add(struct inode *inode, loff_t offset, loff_t semaphore,
				  struct uprobe_consumer *consumer)
{
#ifdef SP_HAVE_UPROBE_HANDLES
	return uprobe_register(inode, offset, semaphore, consumer);
#else
	int error = uprobe_register_refctr(inode, offset, semaphore, consumer);

	return error ? ERR_PTR(error) : inode;
#endif
}

/* The consumer may still be called until sp_uprobes_wait() returns. */
static inline void sp_uprobe_remove(void *handle, loff_t offset, struct uprobe_consumer *consumer)
{
#ifdef SP_HAVE_UPROBE_HANDLES
	uprobe_unregister_nosync(handle, consumer);
#else
	uprobe_unregister(handle, offset, consumer);
#endif
}

static inline void sp_uprobes_wait(void)
{
#ifdef SP_HAVE_UPROBE_HANDLES
	uprobe_unregister_sync();
#endif
}
#endif

#endif
