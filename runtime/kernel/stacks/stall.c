// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A stall is task work, which runs before the return to user mode, may sleep, and interrupts no
 * system call. The kernel does not export task_work_add(), but the last fput() of a file queues the
 * file's release method as task work. So each stall uses up one anonymous file from a pool. The
 * file also holds a reference to the module until that method has returned.
 */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/module.h>
#include <linux/sched/rt.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "stall.h"
#include "table_wait.h"

/*
 * A bystander is any process in a run without -c or -x. All its stalls together must stay within
 * 100 ms, so the budget is a little less, to allow for timer slack.
 */
#define BYSTANDER_BUDGET_MS 90
/* Tables that take this long are being compiled, and a bystander's budget would be wasted. */
#define SLOW_LOAD HZ

struct budget {
	struct list_head link;
	struct pid *process;
	long jiffies_left;
};

/* Slots are emptied with xchg() by stalling tasks, and filled by refill_work alone. */
static struct file *pool[SP_MAX_QUEUED_STALLS];

/* A stall can run after the session, when the objects are freed. It reads is_open under this. */
static DECLARE_RWSEM(open_lock);
static bool is_open;

/* The live bystanders that have been stalled. */
static LIST_HEAD(budgets);
static DEFINE_MUTEX(budgets_mutex);

static void free_budget(struct budget *budget)
{
	list_del(&budget->link);
	put_pid(budget->process);
	kfree(budget);
}

/* The current process's, or NULL without memory. Frees those of dead processes on the way. */
static struct budget *find_budget(void)
{
	struct budget *budget, *next;

	list_for_each_entry_safe(budget, next, &budgets, link) {
		if (budget->process == task_tgid(current))
			return budget;
		if (!pid_has_task(budget->process, PIDTYPE_TGID))
			free_budget(budget);
	}
	budget = kmalloc(sizeof(*budget), GFP_KERNEL);
	if (budget) {
		budget->process = get_pid(task_tgid(current));
		budget->jiffies_left = msecs_to_jiffies(BYSTANDER_BUDGET_MS);
		list_add(&budget->link, &budgets);
	}
	return budget;
}

/* Takes the whole budget and returns what is unused, so that threads cannot spend it twice. */
static void stall_bystander(const struct sp_object *object)
{
	struct budget *budget;
	unsigned long deadline;
	long allowed = 0;

	mutex_lock(&budgets_mutex);
	budget = find_budget();
	if (budget)
		swap(allowed, budget->jiffies_left);
	mutex_unlock(&budgets_mutex);
	if (allowed <= 0)
		return;
	deadline = jiffies + allowed;
	sp_wait_for_tables_until(object, deadline);
	mutex_lock(&budgets_mutex);
	budget->jiffies_left = deadline - jiffies;
	mutex_unlock(&budgets_mutex);
}

static void refill_pool(struct work_struct *work);
static DECLARE_WORK(refill_work, refill_pool);

static int run_stall(struct inode *inode, struct file *file)
{
	const struct sp_object *object = file->private_data;

	down_read(&open_lock);
	if (is_open) {
		queue_work(system_unbound_wq, &refill_work);
		/* A task that is exiting has no mm, and runs no more user code. */
		if (current->mm && sp_target_process())
			sp_wait_for_tables(object);
		else if (current->mm && sp_object_is_pending(object))
			stall_bystander(object);
	}
	up_read(&open_lock);
	return 0;
}

static const struct file_operations stall_operations = {
	.owner = THIS_MODULE,
	.release = run_stall,
};

static void refill_pool(struct work_struct *work)
{
	for (int i = 0; i < ARRAY_SIZE(pool); i++) {
		struct file *file;

		if (READ_ONCE(pool[i]))
			continue;
		file = anon_inode_getfile("[spile-stall]", &stall_operations, NULL, O_RDONLY);
		if (IS_ERR(file))
			return;
		/* Pairs with the xchg() in sp_stall_current(). */
		smp_store_release(&pool[i], file);
	}
}

bool sp_stall_is_needed(const struct sp_object *object)
{
	if (!object || !sp_object_is_pending(object))
		return false;
	if (sp_target_process())
		return true;
	/* Queued task work pins the module, so skip ptraced tasks: they may never run it. */
	return !rt_prio(current->prio) && !current->ptrace &&
	       time_before(jiffies, object->registered_at + SLOW_LOAD);
}

void sp_stall_current(const struct sp_object *object)
{
	for (int i = 0; i < ARRAY_SIZE(pool); i++) {
		struct file *file = xchg(&pool[i], NULL);

		if (file) {
			file->private_data = (void *)object;
			fput(file);
			return;
		}
	}
}

void sp_stalls_open(void)
{
	refill_pool(NULL);
	is_open = true;
}

void sp_stalls_close(void)
{
	down_write(&open_lock);
	is_open = false;
	up_write(&open_lock);
	cancel_work_sync(&refill_work);
	for (int i = 0; i < ARRAY_SIZE(pool); i++)
		if (pool[i])
			fput(xchg(&pool[i], NULL));
	while (!list_empty(&budgets))
		free_budget(list_first_entry(&budgets, struct budget, link));
}
