// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The perf counters that @perf reads: one for each point in each thread that it chooses.
 *
 * Opening a counter sleeps, and the tracepoints for fork, exec and exit may not. So they only mark
 * the thread, and a worker opens or closes its counters. A handler that gets there first opens them
 * itself.
 */
#include <linux/perf_event.h>
#include <linux/rwsem.h>
#include <linux/sched/task.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>
#include <trace/events/sched.h>

#include "../contexts.h"
#include "../tasks.h"
#include "../hook.h"
#include "arming.h"
#include "processes.h"
#include <spile/providers/counter.h>

struct thread_counters {
	u64 start_time, exec_id;     /* tell it from a later thread or program with its ID */
	struct perf_event *events[]; /* by point: an error pointer, or NULL if it is not chosen */
};

struct counter {
	struct sp_process_filter filter;
	/* On staprun. It shows that the event exists, and spares the others the first one's delay.
	 */
	struct perf_event *trial;
};

struct reading {
	u64 value;
	int error; /* -ESRCH if the point does not choose the thread */
};

static const struct sp_counter_point *points;
static struct counter *counters;
static u32 point_count;
static struct sp_file *files;
static struct reading *readings;   /* by context, and then by point */
static unsigned long *has_changed; /* by thread ID */
static DEFINE_XARRAY(threads);	   /* likewise */
static DECLARE_RWSEM(threads_lock);

static struct perf_event *open_event(const struct sp_counter_point *point, struct task_struct *task)
{
	struct perf_event_attr attributes = {
		.size = sizeof(attributes),
		.type = point->type,
		.config = point->config,
		.pinned = 1, /* a counter that shares its register would miss events */
	};

	return perf_event_create_kernel_counter(&attributes, -1, task, NULL, NULL);
}

static bool chooses(u32 index, struct task_struct *task)
{
	bool is_chosen;

	task_lock(task); /* which keeps its memory */
	is_chosen = task->mm && !(task->flags & (PF_KTHREAD | PF_EXITING)) &&
		    sp_process_filter_takes(&counters[index].filter, task, task->mm);
	task_unlock(task);
	return is_chosen;
}

static bool belongs_to(const struct thread_counters *thread, const struct task_struct *task)
{
	return thread && thread->start_time == task->start_time &&
	       thread->exec_id == READ_ONCE(task->self_exec_id) && !(task->flags & PF_EXITING);
}

static void close_thread(pid_t id)
{
	struct thread_counters *thread = xa_erase(&threads, id);

	for (u32 i = 0; thread && i < point_count; i++)
		if (!IS_ERR_OR_NULL(thread->events[i]))
			perf_event_release_kernel(thread->events[i]);
	kfree(thread);
}

static struct thread_counters *add_thread(pid_t id, const struct task_struct *task)
{
	struct thread_counters *thread =
		kzalloc(struct_size(thread, events, point_count), GFP_KERNEL);

	if (!thread || xa_insert(&threads, id, thread, GFP_KERNEL)) {
		kfree(thread);
		return NULL;
	}
	thread->start_time = task->start_time;
	thread->exec_id = READ_ONCE(task->self_exec_id);
	return thread;
}

/* Gives `id` the counters that `task`, which may be NULL, should have. Under the write lock. */
static int update_thread(pid_t id, struct task_struct *task)
{
	struct thread_counters *thread = NULL;

	if (task && belongs_to(xa_load(&threads, id), task))
		return 0;
	close_thread(id);
	for (u32 i = 0; task && i < point_count; i++) {
		if (!chooses(i, task))
			continue;
		thread = thread ?: add_thread(id, task);
		if (!thread)
			return -ENOMEM;
		thread->events[i] = open_event(&points[i], task);
	}
	return 0;
}

static void update_changed_threads(struct work_struct *work)
{
	struct task_struct *task;
	unsigned long id;

	for_each_set_bit(id, has_changed, PID_MAX_LIMIT)
	{
		if (!test_and_clear_bit(id, has_changed))
			continue;
		rcu_read_lock();
		task = sp_find_task(id);
		if (task)
			get_task_struct(task);
		rcu_read_unlock();

		down_write(&threads_lock);
		update_thread(id, task); /* if it fails, a handler tries again and reports that */
		up_write(&threads_lock);
		if (task)
			put_task_struct(task);
		cond_resched();
	}
}

static DECLARE_WORK(update_work, update_changed_threads);

static void mark_changed(pid_t id)
{
	set_bit(id, has_changed);
	queue_work(system_highpri_wq, &update_work);
}

static void on_fork(void *hook, struct task_struct *parent, struct task_struct *child)
{
	mark_changed(child->pid);
}

static void on_exec(void *hook, struct task_struct *task, pid_t old_id, struct linux_binprm *binprm)
{
	mark_changed(old_id);
	mark_changed(task->pid);
}

static void on_free(void *hook, struct task_struct *task)
{
	if (xa_load(&threads, task->pid))
		mark_changed(task->pid);
}

static struct sp_hook hooks[] = {
	SP_HOOK(sched_process_fork, on_fork),
	SP_HOOK(sched_process_exec, on_exec),
	SP_HOOK(sched_process_free, on_free),
	{},
};

static struct reading read_event(struct perf_event *event)
{
	u64 value, enabled, running;

	if (IS_ERR_OR_NULL(event))
		return (struct reading){ .error = event ? PTR_ERR(event) : -ESRCH };
	value = perf_event_read_value(event, &enabled, &running);
	/* That is what becomes of a pinned event when no register is free. */
	return (struct reading){ value, event->state == PERF_EVENT_STATE_ERROR ? -EBUSY : 0 };
}

/* Reading sleeps, so a handler that is about to take its locks reads every counter first. */
void sp_prepare_counters(struct sp_context *c)
{
	struct reading *reading = &readings[c->index * point_count];
	struct thread_counters *thread;
	int error = 0;

	down_read(&threads_lock);
	if (!belongs_to(xa_load(&threads, current->pid), current)) {
		up_read(&threads_lock);
		down_write(&threads_lock);
		error = update_thread(current->pid, current);
		downgrade_write(&threads_lock);
	}
	thread = xa_load(&threads, current->pid);
	for (u32 i = 0; i < point_count; i++)
		reading[i] = read_event(thread ? thread->events[i] : ERR_PTR(error));
	up_read(&threads_lock);
}

static const char *reason_for(int error)
{
	if (error == -ESRCH)
		return "its probe point does not choose this process";
	if (error == -ENOSPC || error == -EBUSY)
		return "all the processor's registers for it are in use";
	if (error == -ENOMEM)
		return "there is not enough memory";
	return "this machine cannot count that event; try perf.sw.task_clock";
}

sp_long sp_counter_value(struct sp_context *c, sp_string name)
{
	const struct reading *reading = &readings[c->index * point_count];
	int error = -ESRCH;

	if (sp_is_session_context(c) || sp_is_atomic_context(c)) {
		sp_fail(c, "@perf can be used only in a probe on a program's code");
		return 0;
	}
	if (c->may_sleep)
		sp_prepare_counters(c);
	for (u32 i = 0; i < point_count; i++) {
		if (strlen(points[i].name) != name.length ||
		    memcmp(points[i].name, name.bytes, name.length) != 0 ||
		    reading[i].error == -ESRCH)
			continue;
		if (!reading[i].error)
			return reading[i].value;
		error = reading[i].error;
	}
	sp_fail(c, "cannot read the counter '%.*s': %s", (int)name.length, name.bytes,
		reason_for(error));
	return 0;
}

static int arm(const struct sp_probe_group *group)
{
	struct task_struct *process, *thread;
	int error = sp_hooks_attach(hooks);

	if (error)
		return error;
	rcu_read_lock();
	for_each_process_thread(process, thread)
		set_bit(thread->pid, has_changed);
	rcu_read_unlock();
	update_changed_threads(NULL);
	return 0;
}

static void disarm(const struct sp_probe_group *group)
{
	sp_hooks_detach(hooks);
	cancel_work_sync(&update_work);
}

static void release(const struct sp_probe_group *group)
{
	struct thread_counters *thread;
	unsigned long id;

	xa_for_each(&threads, id, thread) close_thread(id);
	xa_destroy(&threads);
	for (struct counter *counter = counters; counter < counters + point_count; counter++) {
		if (!IS_ERR_OR_NULL(counter->trial))
			perf_event_release_kernel(counter->trial);
		sp_process_filter_close(&counter->filter);
	}
	sp_files_close(&files);
	vfree(has_changed);
	kvfree(readings);
	kvfree(counters);
}

static int set_up(struct counter *counter, const struct sp_counter_point *point)
{
	counter->trial = open_event(point, current);
	if (IS_ERR(counter->trial) && !point->is_optional) {
		sp_report_refusal(&point->probe, reason_for(PTR_ERR(counter->trial)));
		return -ENODEV;
	}
	return sp_process_filter_open(&counter->filter, &point->processes, &files);
}

static int prepare(const struct sp_probe_group *group)
{
	int error;

	counters = sp_probes_new(group, sizeof(*counters));
	if (!counters)
		return -ENOMEM;
	points = group->points;
	point_count = group->count;
	readings = sp_probes_new(group, sp_context_count() * sizeof(*readings));
	has_changed = sp_task_bitmap_new();
	error = readings && has_changed ? 0 : -ENOMEM;
	for (u32 i = 0; !error && i < point_count; i++)
		error = set_up(&counters[i], &points[i]);
	if (error)
		release(group);
	return error;
}

static void report(const struct sp_probe_group *group)
{
	sp_files_report(files);
}

const struct sp_provider sp_counter_provider = {
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
