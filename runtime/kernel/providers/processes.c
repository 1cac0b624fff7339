// SPDX-License-Identifier: GPL-2.0-or-later
/* Which processes a probe applies to. */
#include <linux/pid.h>
#include <linux/rcupdate.h>

#include "processes.h"

int sp_process_filter_open(struct sp_process_filter *filter, const struct sp_process_choice *choice,
			   struct sp_file **files)
{
	int error = sp_target_set_start();

	if (error)
		return error;
	filter->follows_target = true;
	if (choice->program) {
		const struct sp_file *program = sp_file_open(files, choice->program, NULL);

		if (IS_ERR(program))
			return PTR_ERR(program);
		filter->program = program;
	}
	if (!choice->pid)
		return 0;
	filter->pid = find_get_pid(choice->pid);
	if (filter->pid)
		return 0;
	sp_report_error("process(%u) is not running", choice->pid);
	return -ESRCH;
}

void sp_process_filter_close(struct sp_process_filter *filter)
{
	put_pid(filter->pid);
	if (filter->follows_target)
		sp_target_set_stop();
}

bool sp_runs_program(struct mm_struct *mm, const struct sp_file *program)
{
	struct file *file;
	bool matches;

	rcu_read_lock();
	file = mm ? rcu_dereference(mm->exe_file) : NULL;
	matches = file && sp_file_is(program, file);
	rcu_read_unlock();
	return matches;
}
