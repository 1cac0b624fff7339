// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * raise() and printk(). Both take locks that the probed code may hold, so handlers only add a job
 * to a per-CPU llist, which is safe in any context. An irq_work runs the jobs before the task can
 * return to user mode.
 */
#include <linux/llist.h>
#include <linux/sched/signal.h>

#include "../interrupt.h"
#include "../provider.h"

#define MESSAGE_MAX 1000 /* the longest line that the kernel's log accepts */

struct job {
	struct llist_node node;
	struct pid *thread; /* to signal, or NULL for a message */
	int number;	    /* of the signal, or the message's level */
	u32 length;
	char message[];
};

struct job_queue {
	struct irq_work work;
	struct llist_head jobs;
};

static struct job_queue __percpu *queues;

static void run_job(const struct job *job)
{
	struct task_struct *task;

	if (!job->thread) {
		printk(KERN_SOH "%d%.*s\n", job->number, (int)job->length, job->message);
		return;
	}
	rcu_read_lock();
	task = pid_task(job->thread, PIDTYPE_PID);
	if (task)
		send_sig(job->number, task, 1);
	rcu_read_unlock();
	put_pid(job->thread);
}

static void run_jobs(struct irq_work *work)
{
	struct job_queue *queue = container_of(work, struct job_queue, work);
	struct llist_node *jobs = llist_reverse_order(llist_del_all(&queue->jobs));
	struct job *job, *next;

	llist_for_each_entry_safe(job, next, jobs, node) {
		run_job(job);
		sp_free(job, sizeof(*job) + job->length);
	}
}

static void queue_job(struct job *job)
{
	struct job_queue *queue = get_cpu_ptr(queues);

	llist_add(&job->node, &queue->jobs);
	sp_queue_irq_work(&queue->work);
	put_cpu_ptr(queues);
}

void sp_raise(struct sp_context *c, sp_long signal)
{
	struct job *job;

	if (signal < 0 || signal > _NSIG) {
		sp_fail(c, "there is no signal %lld", signal);
		return;
	}
	if (current->flags & (PF_KTHREAD | PF_EXITING))
		return;
	job = sp_alloc(c, sizeof(*job));
	if (!job)
		return;
	*job = (struct job){ .thread = get_pid(task_pid(current)), .number = signal };
	queue_job(job);
}

void sp_printk(struct sp_context *c, sp_long level, sp_string text)
{
	u32 length = min_t(u32, text.length, MESSAGE_MAX);
	struct job *job;

	if (level < LOGLEVEL_EMERG || level > LOGLEVEL_DEBUG) {
		sp_fail(c, "the level of a kernel message must be from 0 to 7, not %lld", level);
		return;
	}
	job = sp_alloc(c, sizeof(*job) + length);
	if (!job)
		return;
	*job = (struct job){ .number = level, .length = length };
	memcpy(job->message, text.bytes, length);
	queue_job(job);
}

static int prepare(const struct sp_probe_group *group)
{
	int cpu;

	queues = alloc_percpu(struct job_queue);
	if (!queues) {
		sp_report_error("there is not enough memory to queue signals and messages");
		return -ENOMEM;
	}
	for_each_possible_cpu(cpu)
		init_irq_work(&per_cpu_ptr(queues, cpu)->work, run_jobs);
	return 0;
}

static void release(const struct sp_probe_group *group)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		irq_work_sync(&per_cpu_ptr(queues, cpu)->work);
		/* Jobs that were still queued when a CPU went offline. */
		run_jobs(&per_cpu_ptr(queues, cpu)->work);
	}
	free_percpu(queues);
}

const struct sp_provider sp_deferred_provider = { .prepare = prepare, .release = release };
