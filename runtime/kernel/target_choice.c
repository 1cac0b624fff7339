// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A cgroup is matched by its path, and no reference to it is held. So it need not exist yet, and
 * may be removed and made again, as when a service restarts.
 */
#include <linux/cgroup.h>
#include <linux/ctype.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "target_choice.h"

#define CONTAINER_ID_LENGTH 64

struct sp_targets sp_targets __read_mostly;

static struct sp_target configured;
static char *texts;
static struct pid *first_target;
static bool target_is_stopped;

struct pid *sp_target_process(void)
{
	return first_target;
}

bool sp_target_is_stopped(void)
{
	return target_is_stopped;
}

#ifdef CONFIG_CGROUPS
/* Cgroups of the unified hierarchy cannot be renamed, so RCU is enough to read this. */
static const char *name_of(struct cgroup *cgroup)
{
	return rcu_dereference_raw(cgroup->kn->name);
}

static bool is_under_path(struct cgroup *cgroup, const char *path)
{
	const char *end = path[1] ? path + strlen(path) : path;
	int level = 0;

	for (const char *at = path; at < end; at++)
		level += *at == '/';
	while (cgroup->level > level)
		cgroup = cgroup_parent(cgroup);
	if (cgroup->level < level)
		return false;
	for (; cgroup->level; cgroup = cgroup_parent(cgroup)) {
		const size_t length = strlen(name_of(cgroup));

		if (length >= end - path)
			return false;
		end -= length + 1;
		if (*end != '/' || memcmp(end + 1, name_of(cgroup), length) != 0)
			return false;
	}
	return true;
}

/* The same rule as task_container_id(), in the tapset. */
static bool is_in_container(struct cgroup *cgroup, const char *id)
{
	for (; cgroup->level; cgroup = cgroup_parent(cgroup)) {
		const char *name = name_of(cgroup), *found = strstr(name, id);
		size_t length = 0;

		if (!found || (found > name && isalnum(found[-1])) || strstr(name, "-conmon-"))
			continue;
		while (isxdigit(found[length]))
			length++;
		if (length == CONTAINER_ID_LENGTH)
			return true;
	}
	return false;
}

static bool cgroup_matches(const char *text, struct task_struct *task)
{
	struct cgroup *cgroup = task_dfl_cgroup(task);

	return sp_targets.kind == SP_TARGET_CGROUP ? is_under_path(cgroup, text)
						   : is_in_container(cgroup, text);
}
#else
static bool cgroup_matches(const char *text, struct task_struct *task)
{
	return false;
}
#endif

bool sp_target_matches(const struct sp_target *target, struct task_struct *task)
{
	bool matches;

	if (sp_targets.kind == SP_TARGET_PID)
		return task_tgid(task) == target->pid;
	if (!task->tgid || sp_task_is_staprun(task))
		return false;
	rcu_read_lock();
	/* The leader of a task that has been released may be gone. */
	task = pid_alive(task) ? READ_ONCE(task->group_leader) : task;
	matches = sp_targets.kind == SP_TARGET_COMM
			  ? !strncmp(task->comm, target->text, TASK_COMM_LEN - 1)
			  : cgroup_matches(target->text, task);
	rcu_read_unlock();
	return matches;
}

bool sp_is_chosen(struct task_struct *task)
{
	const struct sp_target *target;

	sp_for_each_target(target)
		if (sp_target_matches(target, task))
			return true;
	return false;
}

bool sp_is_chosen_name(const char *comm)
{
	const struct sp_target *target;

	sp_for_each_target(target)
		if (!strncmp(comm, target->text, TASK_COMM_LEN - 1))
			return true;
	return false;
}

/* It gives each target its own PID, so that "pid() == target()" holds in all of them. */
sp_long sp_target(struct sp_context *c)
{
	const pid_t first = pid_nr(first_target);

	if (!texts)
		return first;
	if (sp_is_chosen(current))
		return current->tgid;
	/* The first target may have left the cgroup, or its PID may have been reused. */
	return first && first != current->tgid ? first : -1;
}

int sp_targets_choose(const struct sp_target_choice *choice, size_t size)
{
	struct sp_target *target;
	unsigned int count = 0;
	const char *text;

	if (texts || size <= sizeof(*choice) || choice->kind >= SP_TARGET_KINDS)
		return -EINVAL;
	size -= sizeof(*choice);
	for (text = choice->values; text < choice->values + size; text += strlen(text) + 1)
		if (!*text || choice->values[size - 1] || ++count > SP_TARGETS_MAX)
			return -EINVAL;
	target = kcalloc(count, sizeof(*target), GFP_KERNEL);
	text = texts = target ? kmemdup(choice->values, size, GFP_KERNEL | __GFP_NOWARN) : NULL;
	if (!texts) {
		kfree(target);
		return -ENOMEM;
	}
	sp_targets = (struct sp_targets){ choice->kind, count, target };
	sp_for_each_target(target) {
		target->text = text;
		text += strlen(text) + 1;
	}
	return 0;
}

static struct pid *first_match(void)
{
	struct task_struct *process;
	struct pid *pid = task_pid(&init_task);

	rcu_read_lock();
	for_each_process(process) {
		if (sp_is_chosen(process)) {
			pid = task_tgid(process);
			break;
		}
	}
	get_pid(pid);
	rcu_read_unlock();
	return pid;
}

/* A list from pidof may hold workers that have exited since. */
static void drop_exited_targets(void)
{
	struct sp_target *target;
	unsigned int kept = 0;

	sp_for_each_target(target) {
		if (target->pid)
			sp_targets.list[kept++] = *target;
		else
			sp_report_warning("target process %d has exited", target->number);
	}
	sp_targets.count = kept;
}

pid_t sp_targets_find(const struct sp_configuration *configuration)
{
	struct sp_target *target;

	if (sp_targets.kind != SP_TARGET_PID) {
		first_target = first_match();
		return 0;
	}
	if (!texts && configuration->target) {
		configured.number = configuration->target;
		sp_targets = (struct sp_targets){ SP_TARGET_PID, 1, &configured };
		target_is_stopped = configuration->flags & SP_TARGET_IS_STOPPED;
	}
	sp_for_each_target(target) {
		if (target->text && kstrtoint(target->text, 10, &target->number))
			return -1;
		target->pid = find_get_pid(target->number);
		if (!first_target)
			first_target = get_pid(target->pid);
	}
	if (sp_targets.count && !first_target)
		return sp_targets.list[0].number ?: -1;
	drop_exited_targets();
	return 0;
}

void sp_targets_release(void)
{
	struct sp_target *target;

	sp_for_each_target(target)
		put_pid(target->pid);
	if (texts)
		kfree(sp_targets.list);
	kfree(texts);
	put_pid(first_target);
	sp_targets = (struct sp_targets){};
	first_target = NULL;
	texts = NULL;
}
