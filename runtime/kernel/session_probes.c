// SPDX-License-Identifier: GPL-2.0-or-later
/* The handlers that run in staprun's task, on its commands. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "exit.h"
#include "invocation.h"
#include "session_probes.h"

static const struct sp_session_point **ordered;

static int compare_points(const void *left, const void *right)
{
	const struct sp_session_point *a = *(const struct sp_session_point *const *)left;
	const struct sp_session_point *b = *(const struct sp_session_point *const *)right;

	if (a->sequence != b->sequence)
		return a->sequence < b->sequence ? -1 : 1;
	return a < b ? -1 : a > b;
}

static int put_in_order(const struct sp_probe_group *group)
{
	const struct sp_session_point *points = group->points;
	u32 i;

	ordered = kvcalloc(group->count, sizeof(void *), GFP_KERNEL);
	if (!ordered) {
		sp_report_error("the kernel has too little free memory for this script");
		return -ENOMEM;
	}
	for (i = 0; i < group->count; i++)
		ordered[i] = &points[i];
	sort(ordered, group->count, sizeof(void *), compare_points, NULL);
	return 0;
}

static void release_order(const struct sp_probe_group *group)
{
	kvfree(ordered);
}

static bool phase_goes_on(enum sp_session_phase phase)
{
	if (phase == SP_PHASE_BEGIN)
		return !sp_exit_is_requested();
	return phase == SP_PHASE_ERROR || !sp_session_has_failed();
}

void sp_run_session_probes(const struct sp_probe_group *group, enum sp_session_phase phase)
{
	u32 i;

	for (i = 0; i < group->count && phase_goes_on(phase); i++) {
		if (ordered[i]->phase != phase)
			continue;
		if (phase == SP_PHASE_SWAP_PROFILE)
			sp_fire_among_events(&ordered[i]->probe);
		else if (phase == SP_PHASE_END || phase == SP_PHASE_ERROR)
			sp_fire_after_events(&ordered[i]->probe);
		else
			sp_fire_unlocked(&ordered[i]->probe);
	}
}

const struct sp_provider sp_session_provider = {
	.prepare = put_in_order,
	.release = release_order,
};
