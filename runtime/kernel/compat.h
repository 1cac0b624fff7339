/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every difference between kernels, behind one interface. The SP_HAVE_ macros come from the tests
 * in features.list; nothing here or elsewhere looks at a version number.
 */
#ifndef SPILE_KERNEL_COMPAT_H
#define SPILE_KERNEL_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/mm_types.h>
#include <linux/uprobes.h>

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

/* A task that uses `mm`, or NULL if that is not known. The caller is in an RCU read section. */
static inline struct task_struct *sp_mm_owner(struct mm_struct *mm)
{
#ifdef CONFIG_MEMCG
	return rcu_dereference(mm->owner);
#else
	return NULL;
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
