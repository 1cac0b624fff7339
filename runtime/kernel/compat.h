/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every difference between kernels, behind one interface. The SP_HAVE_ macros come from the tests
 * in features.list; nothing here or elsewhere looks at a version number.
 */
#ifndef SPILE_KERNEL_COMPAT_H
#define SPILE_KERNEL_COMPAT_H

#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/mm_types.h>
#include <linux/task_work.h>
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

/* Has the current task run `work` on its way to user mode. False if that cannot be arranged. */
static inline bool sp_run_before_user_mode(struct callback_head *work)
{
#ifdef SP_HAVE_TASK_WORK_ADD
	return !task_work_add(current, work, TWA_RESUME);
#else
	return false;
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
