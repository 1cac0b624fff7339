/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What providers share when they set up: memory for their probes, and reports of refusals. */
#ifndef SPILE_KERNEL_PROVIDERS_ARMING_H
#define SPILE_KERNEL_PROVIDERS_ARMING_H

#include <linux/slab.h>

#include "../provider.h"

/* `size` zeroed bytes for each point, which kvfree() frees. NULL after reporting an error. */
static inline void *sp_probes_new(const struct sp_probe_group *group, size_t size)
{
	void *probes = kvcalloc(group->count, size, GFP_KERNEL);

	if (!probes)
		sp_report_error("there is not enough memory for %u probes", group->count);
	return probes;
}

/* Passes on what cpuhp_setup_state() returned, and reports it if it is an error. */
static inline int sp_check_hotplug(int state)
{
	if (state < 0)
		sp_report_error(
			"cannot follow CPUs as they come and go (error %d); run fewer scripts at once",
			state);
	return state;
}

static inline void sp_report_refusal(const struct sp_probe *probe, const char *reason)
{
	sp_report_error("the kernel refused the probe %s: %s", probe->point, reason);
}

/* Refusals that do not end the run. They are counted and reported together. */
struct sp_refusals {
	unsigned int count;
	const struct sp_probe *example;
	const char *reason; /* for that one */
};

static inline void sp_refusals_add(struct sp_refusals *refusals, const struct sp_probe *probe,
				   const char *reason)
{
	refusals->count++;
	refusals->example = probe;
	refusals->reason = reason;
}

/* Warns about them, and resets the count. */
static inline void sp_refusals_report(struct sp_refusals *refusals)
{
	if (refusals->count == 1)
		sp_report_warning("the kernel refused the probe %s: %s", refusals->example->point,
				  refusals->reason);
	else if (refusals->count)
		sp_report_warning("the kernel refused %u probes, such as %s: %s", refusals->count,
				  refusals->example->point, refusals->reason);
	refusals->count = 0;
}

#endif
