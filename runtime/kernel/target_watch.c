// SPDX-License-Identifier: GPL-2.0-or-later
/* It polls, so that a script with -x adds nothing to the exit of every other process. */
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#include "target_choice.h"
#include "target_watch.h"

#define POLL_INTERVAL HZ

static bool is_polling;

static bool is_running(const struct sp_target *target)
{
	struct task_struct *process;
	bool found = false;

	rcu_read_lock();
	if (target->pid) {
		process = pid_task(target->pid, PIDTYPE_PID);
		found = process && atomic_read(&process->signal->live);
	} else {
		for_each_process(process)
			found = found || sp_target_matches(target, process);
	}
	rcu_read_unlock();
	return found;
}

static void report_exits(void)
{
	struct sp_target *target;

	sp_for_each_target(target) {
		if (target->is_reported || is_running(target))
			continue;
		target->is_reported = true;
		sp_report_warning("target process %d has exited", target->number);
	}
}

static void poll_targets(struct work_struct *work)
{
	report_exits();
	schedule_delayed_work(to_delayed_work(work), POLL_INTERVAL);
}

static DECLARE_DELAYED_WORK(poll_work, poll_targets);

void sp_target_watch_start(void)
{
	static const char *const relations[] = { [SP_TARGET_COMM] = "is named",
						 [SP_TARGET_CGROUP] = "is in cgroup",
						 [SP_TARGET_CONTAINER] = "is in container" };
	const struct sp_target *target;

	if (sp_targets.kind == SP_TARGET_PID) {
		/* staprun reports the end of the -c command itself. */
		is_polling = sp_targets.count && !sp_target_is_stopped();
		if (is_polling)
			schedule_delayed_work(&poll_work, POLL_INTERVAL);
		return;
	}
	sp_for_each_target(target)
		if (!is_running(target))
			sp_report_warning("no process %s '%s' yet", relations[sp_targets.kind],
					  target->text);
}

void sp_target_watch_stop(void)
{
	if (!is_polling)
		return;
	is_polling = false;
	cancel_delayed_work_sync(&poll_work);
	report_exits();
}
