// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Breakpoints at return addresses, which are added as calls need them and stay for the run.
 *
 * A return address comes from the traced process, which may lie. So the address must look like one
 * in the file, and the breakpoint goes only into processes of the same user.
 */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "eh_frame_index.h"
#include "user_probe.h"
#include "../arch/user_calls.h"
#include "../compat.h"
#include "../fuse.h"
#include "../mm_lock.h"

#define MOST_WATCHES 65536
#define MM_LOCK_TIMEOUT (2 * HZ)
/*
 * Registration may wait for running uprobe handlers, and so for the one that waits for it. That is
 * rare, and this ends it.
 */
#define ARMING_TIMEOUT (10 * HZ)

struct watch {
	struct hlist_node node;
	struct file *file; /* keeps the inode */
	loff_t offset;
	struct timespec64 modified;	   /* when the file was, as it was judged */
	const struct sp_user_probe *probe; /* the first to ask; it lends its filter */
	const struct cred *cred;	   /* of the first process to ask */
	const struct mm_struct *requester; /* that process, until it is armed; only compared */

	struct work_struct arming;
	struct completion is_settled; /* then `result` and `handle` are valid */
	enum sp_watch_result result;
	struct uprobe_consumer consumer;
	void *handle;
};

/* Readers take no lock, since nothing is removed while a handler can run. */
static DEFINE_HASHTABLE(watches, 10);
static DEFINE_MUTEX(adding); /* serializes additions, and protects watch_count */
static unsigned int watch_count;
static sp_return_handler *on_return; /* set before the first is added */

static struct watch *watch_of(struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct watch, consumer);
}

static bool is_same_user(const struct cred *left, const struct cred *right)
{
	return uid_eq(left->uid, right->uid) && uid_eq(left->euid, right->euid) &&
	       uid_eq(left->suid, right->suid);
}

static bool filter(struct uprobe_consumer *consumer SP_UPROBE_FILTER_EXTRA, struct mm_struct *mm)
{
	const struct watch *watch = watch_of(consumer);
	struct task_struct *owner;
	bool wanted;

	if (sp_inode_is_rewritten(file_inode(watch->file), &watch->modified))
		return false;
	if (mm == READ_ONCE(watch->requester))
		return true;
	rcu_read_lock();
	owner = mm == current->mm ? current : sp_mm_owner(mm);
	wanted = owner && is_same_user(watch->cred, __task_cred(owner)) &&
		 sp_process_filter_takes(&watch->probe->filter, owner, mm);
	rcu_read_unlock();
	return wanted;
}

static int on_hit(struct uprobe_consumer *consumer, struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	on_return(watch_of(consumer)->probe->point->is_go, regs);
	return 0;
}

/* Whether an instruction starts there. What follows a call that never returns may be data. */
static enum sp_watch_result judge(const struct watch *watch)
{
	u8 code[SP_CODE_SAMPLE + SP_BREAKPOINT_SAMPLE] = {};
	loff_t position = watch->offset - SP_CODE_SAMPLE, start, end;
	bool is_code, follows_call;

	if (position < 0 ||
	    kernel_read(watch->file, code, sizeof(code), &position) <= SP_CODE_SAMPLE)
		return SP_WATCH_FAILED;
	follows_call = sp_ends_with_call(code);
	if (!sp_find_fde(watch->file, watch->offset, &start, &end))
		is_code = follows_call;
	else if (watch->offset > end)
		is_code = follows_call && watch->probe->point->is_compiled;
	else if (watch->offset == end)
		return SP_WATCH_NEEDLESS;
	else /* Signal handlers and makecontext()'s functions return to the start of a trampoline.
	      */
		is_code = follows_call || watch->offset - start <= 1;
	return is_code && sp_takes_uprobe(code + SP_CODE_SAMPLE) ? SP_WATCHED : SP_WATCH_FAILED;
}

/* In a worker: the handler's task holds a uprobe's lock, and if it is killed cannot undo a failure.
 */
static void arm(struct work_struct *work)
{
	struct watch *watch = container_of(work, struct watch, arming);

	watch->result = judge(watch);
	if (watch->result == SP_WATCHED) {
		void *handle =
			sp_uprobe_add(file_inode(watch->file), watch->offset, 0, &watch->consumer);

		if (IS_ERR(handle))
			watch->result = SP_WATCH_FAILED;
		else
			watch->handle = handle;
	}
	WRITE_ONCE(watch->requester, NULL);
	complete_all(&watch->is_settled);
}

static unsigned long key_of(struct file *file, loff_t offset)
{
	return (unsigned long)file_inode(file) + offset;
}

static struct watch *find(const struct sp_user_probe *probe, struct file *file, loff_t offset)
{
	struct watch *watch;

	hash_for_each_possible_rcu(watches, watch, node, key_of(file, offset), true)
		if (watch->offset == offset && file_inode(watch->file) == file_inode(file) &&
		    watch->probe->filter.pid == probe->filter.pid &&
		    watch->probe->filter.program == probe->filter.program &&
		    watch->probe->point->is_compiled == probe->point->is_compiled &&
		    !sp_inode_is_rewritten(file_inode(file), &watch->modified) &&
		    is_same_user(watch->cred, current_cred()))
			return watch;
	return NULL;
}

/* Adds one, unless another task has added one since the caller found `known`. May give NULL. */
static struct watch *add(const struct sp_user_probe *probe, struct file *file, loff_t offset,
			 const struct watch *known)
{
	struct watch *watch;

	mutex_lock(&adding);
	watch = find(probe, file, offset);
	if (watch != known)
		goto out;
	watch = watch_count < MOST_WATCHES ? kzalloc(sizeof(*watch), GFP_KERNEL) : NULL;
	if (!watch)
		goto out;
	watch_count++;
	watch->file = get_file(file);
	watch->offset = offset;
	watch->modified = sp_inode_mtime(file_inode(file));
	watch->probe = probe;
	watch->cred = get_current_cred();
	watch->requester = current->mm;
	watch->consumer.handler = on_hit;
	watch->consumer.filter = filter;
	init_completion(&watch->is_settled);
	INIT_WORK(&watch->arming, arm);
	hash_add_rcu(watches, &watch->node, key_of(file, offset));
	queue_work(system_unbound_wq, &watch->arming);
out:
	mutex_unlock(&adding);
	return watch;
}

/* The file that has code at `address`, if uprobes work there. The caller puts it. */
static struct file *code_file_at(unsigned long address, loff_t *offset)
{
	const unsigned long flags = VM_EXEC | VM_WRITE | VM_MAYSHARE | VM_HUGETLB;
	struct vm_area_struct *vma;
	struct file *file = NULL;

	if (!sp_wait_for_mm_lock(current->mm, MM_LOCK_TIMEOUT))
		return NULL;
	vma = find_vma(current->mm, address);
	if (vma && vma->vm_start <= address && (vma->vm_flags & flags) == VM_EXEC && vma->vm_file &&
	    S_ISREG(file_inode(vma->vm_file)->i_mode) && !sp_is_fuse_file(vma->vm_file)) {
		file = get_file(vma->vm_file);
		*offset = address - vma->vm_start + ((loff_t)vma->vm_pgoff << PAGE_SHIFT);
	}
	mmap_read_unlock(current->mm);
	return file;
}

static bool has_breakpoint(unsigned long address)
{
	u8 code[UPROBE_SWBP_INSN_SIZE];

	return sp_read_task(code, address, sizeof(code)) && sp_starts_with_uprobe(code);
}

/* The kernel would step the file's instruction, and not one that the process has put there. */
static bool is_as_in_file(unsigned long address, struct file *file, loff_t offset)
{
	u8 mapped[SP_CODE_SAMPLE], stored[SP_CODE_SAMPLE];

	if (!sp_read_task(mapped, address, sizeof(mapped)) ||
	    !sp_read_file(file, stored, offset, sizeof(stored)))
		return false;
	for (unsigned int i = 0; i < sizeof(mapped); i += UPROBE_SWBP_INSN_SIZE)
		if (memcmp(mapped + i, stored + i, UPROBE_SWBP_INSN_SIZE) != 0 &&
		    !sp_starts_with_uprobe(mapped + i))
			return false;
	return true;
}

static enum sp_watch_result result_of(struct watch *watch)
{
	return watch && wait_for_completion_killable_timeout(&watch->is_settled, ARMING_TIMEOUT) > 0
		       ? watch->result
		       : SP_WATCH_FAILED;
}

enum sp_watch_result sp_watch_return_address(const struct sp_user_probe *probe,
					     unsigned long address, sp_return_handler *handler)
{
	enum sp_watch_result result = SP_WATCH_FAILED;
	loff_t offset;
	struct file *file =
		probe->point->moves_return_address ? NULL : code_file_at(address, &offset);
	struct watch *watch;

	if (!file)
		return result;
	if (!READ_ONCE(on_return))
		WRITE_ONCE(on_return, handler);
	watch = find(probe, file, offset);
	result = watch ? result_of(watch) : SP_WATCHED;
	/* The filter may have passed this process over, as when it has changed its user since. */
	if (result == SP_WATCHED && !(watch && has_breakpoint(address))) {
		result = is_as_in_file(address, file, offset)
				 ? result_of(add(probe, file, offset, watch))
				 : SP_WATCH_FAILED;
		if (result == SP_WATCHED && !has_breakpoint(address))
			result = SP_WATCH_FAILED;
	}
	fput(file);
	return result;
}

void sp_unwatch_return_addresses(void)
{
	struct hlist_node *next;
	struct watch *watch;
	unsigned int bucket;

	if (!watch_count)
		return;
	hash_for_each(watches, bucket, watch, node) {
		flush_work(&watch->arming);
		if (watch->handle)
			sp_uprobe_remove(watch->handle, watch->offset, &watch->consumer);
		cond_resched();
	}
	sp_uprobes_wait();
	hash_for_each_safe(watches, bucket, next, watch, node) {
		hash_del(&watch->node);
		fput(watch->file);
		put_cred(watch->cred);
		kfree(watch);
	}
	watch_count = 0;
}
