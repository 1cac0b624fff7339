/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The processes that the command line names, without their descendants. */
#ifndef SPILE_KERNEL_TARGET_CHOICE_H
#define SPILE_KERNEL_TARGET_CHOICE_H

#include <linux/sched.h>

#include "provider.h"
#include "formats/protocol.h"

struct sp_target {
	const char *text; /* as struct sp_target_choice has it; NULL for the configured PID */
	struct pid *pid;  /* for SP_TARGET_PID */
	pid_t number;	  /* of that, as the user gave it */
	bool is_reported; /* as having exited */
};

/* It does not change once the probes are prepared. */
extern struct sp_targets {
	enum sp_target_kind kind;
	unsigned int count;
	struct sp_target *list;
} sp_targets;

#define sp_for_each_target(target)                                                                 \
	for ((target) = sp_targets.list; (target) != sp_targets.list + sp_targets.count; (target)++)

/* Takes SP_COMMAND_CHOOSE_TARGETS. */
int sp_targets_choose(const struct sp_target_choice *choice, size_t size);
/* Follows that, if it came. Returns a PID that no process has, or 0. */
pid_t sp_targets_find(const struct sp_configuration *configuration);
void sp_targets_release(void);

static inline bool sp_targets_are_cgroups(void)
{
	return sp_targets.kind == SP_TARGET_CGROUP || sp_targets.kind == SP_TARGET_CONTAINER;
}

/* Any context. The first two look at the process that `task` belongs to. */
bool sp_target_matches(const struct sp_target *target, struct task_struct *task);
bool sp_is_chosen(struct task_struct *task);
bool sp_is_chosen_name(const char *comm);

#endif
