// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A scalar statistic. Each CPU has its own samples, allocated on first use, which it updates under
 * the shared form of the global's lock. Collecting them into the total needs the lock exclusively.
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
	statistic->total = sp_alloc_unshared(c, sp_samples_size(shape));
	statistic->per_cpu = sp_alloc_unshared(c, sp_cpu_count() * sizeof(struct sp_samples *));
	return sp_stopped(c) ? NULL : statistic;
}

static __attribute__((__noinline__)) void
accumulate_first(struct sp_context *c, struct sp_statistic *statistic, sp_long value)
{
	struct sp_samples *samples = sp_alloc_unshared(c, sp_samples_size(statistic->shape));

	statistic->per_cpu[c->cpu] = samples;
	if (samples)
		sp_add_sample(samples, statistic->shape, value);
}

void sp_accumulate(struct sp_context *c, struct sp_statistic *statistic, sp_long value)
{
	/* A handler that holds no lock has the total to itself. */
	struct sp_samples *samples =
		sp_unlikely(c->may_sleep) ? statistic->total : statistic->per_cpu[c->cpu];

	if (sp_likely(samples))
		sp_add_sample(samples, statistic->shape, value);
	else
		accumulate_first(c, statistic, value);
}

void sp_collect_statistic(struct sp_statistic *statistic)
{
	for (sp_u32 cpu = 0, count = sp_cpu_count(); cpu < count; cpu++) {
		struct sp_samples *part = statistic->per_cpu[cpu];

		if (!part || !part->count)
			continue;
		sp_merge_samples(statistic->total, part, statistic->shape);
		memset(part, 0, sp_samples_size(statistic->shape));
	}
}

static struct sp_samples *total_of(struct sp_statistic *statistic)
{
	if (!statistic->shape->is_read_by_snapshot)
		sp_collect_statistic(statistic);
	return statistic->total;
}

void sp_clear_statistic(struct sp_statistic *statistic)
{
	memset(total_of(statistic), 0, sp_samples_size(statistic->shape));
}

sp_aggregate sp_aggregate_of(SP_UNUSED struct sp_context *c, struct sp_statistic *statistic)
{
	return (sp_aggregate){ total_of(statistic), statistic->shape };
}
