// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A scalar statistic. Each CPU has its own samples, allocated on first use, which it updates under
 * the shared form of the global's lock. Reading holds the lock exclusively and merges them.
 */
#include "samples.h"

struct sp_statistic {
	const struct sp_statistic_shape *shape;
	struct sp_samples *total;
	struct sp_samples **per_cpu;
};

struct sp_statistic *sp_new_statistic(struct sp_context *c, const struct sp_statistic_shape *shape)
{
	struct sp_statistic *statistic;

	if (!sp_check_shape(c, shape))
		return NULL;
	statistic = sp_alloc_unshared(c, sizeof(*statistic));
	if (!statistic)
		return NULL;
	statistic->shape = shape;
	statistic->total = sp_alloc(c, sp_samples_size(shape));
	statistic->per_cpu = sp_alloc_unshared(c, sp_cpu_count() * sizeof(struct sp_samples *));
	return sp_stopped(c) ? NULL : statistic;
}

void sp_accumulate(struct sp_context *c, struct sp_statistic *statistic, sp_long value)
{
	struct sp_samples *samples = statistic->per_cpu[c->cpu];

	if (sp_unlikely(!samples)) {
		samples = sp_alloc_unshared(c, sp_samples_size(statistic->shape));
		if (!samples)
			return;
		statistic->per_cpu[c->cpu] = samples;
	}
	sp_add_sample(samples, statistic->shape, value);
}

void sp_clear_statistic(struct sp_statistic *statistic)
{
	for (sp_u32 cpu = 0, count = sp_cpu_count(); cpu < count; cpu++)
		if (statistic->per_cpu[cpu])
			memset(statistic->per_cpu[cpu], 0, sp_samples_size(statistic->shape));
}

sp_aggregate sp_aggregate_of(SP_UNUSED struct sp_context *c, struct sp_statistic *statistic)
{
	memset(statistic->total, 0, sp_samples_size(statistic->shape));
	for (sp_u32 cpu = 0, count = sp_cpu_count(); cpu < count; cpu++)
		if (statistic->per_cpu[cpu])
			sp_merge_samples(statistic->total, statistic->per_cpu[cpu],
					 statistic->shape);
	return (sp_aggregate){ statistic->total, statistic->shape };
}
