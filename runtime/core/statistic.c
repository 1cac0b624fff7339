// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A scalar statistic. Each context has its own samples, allocated on first use. Collecting them
 * into the total needs the global's lock exclusively, or else that no other handler can run.
 */
#include "samples.h"

struct sp_statistic {
	const struct sp_statistic_shape *shape;
	struct sp_samples *total;
	struct sp_samples **of_slot; /* the first is the total */
	struct sp_samples **in_use;  /* the others that exist; contexts append by `in_use_count` */
	sp_u32 in_use_count;
};

struct sp_statistic *sp_new_statistic(struct sp_context *c, const struct sp_statistic_shape *shape)
{
	const sp_size list_size = sp_context_count() * sizeof(struct sp_samples *);
	struct sp_statistic *statistic;

	if (!sp_check_shape(c, shape))
		return NULL;
	statistic = sp_alloc_unshared(c, sizeof(*statistic));
	if (!statistic)
		return NULL;
	statistic->shape = shape;
	statistic->total = sp_alloc_unshared(c, sp_samples_size(shape));
	statistic->of_slot = sp_alloc_unshared(c, list_size);
	statistic->in_use = sp_alloc_unshared(c, list_size);
	if (sp_stopped(c))
		return NULL;
	statistic->of_slot[0] = statistic->total;
	return statistic;
}

static SP_NOINLINE void accumulate_first(struct sp_context *c, struct sp_statistic *statistic,
					 sp_long value)
{
	struct sp_samples *samples = sp_alloc_unshared(c, sp_samples_size(statistic->shape));

	if (!samples)
		return;
	statistic->of_slot[c->slot] = samples;
	statistic->in_use[__atomic_fetch_add(&statistic->in_use_count, 1, __ATOMIC_RELAXED)] =
		samples;
	sp_add_sample(samples, statistic->shape, value);
}

void sp_accumulate(struct sp_context *c, struct sp_statistic *statistic, sp_long value)
{
	struct sp_samples *samples = statistic->of_slot[c->slot];

	if (sp_likely(samples))
		sp_add_sample(samples, statistic->shape, value);
	else
		accumulate_first(c, statistic, value);
}

void sp_collect_statistic(struct sp_statistic *statistic)
{
	for (sp_u32 i = 0; i < statistic->in_use_count; i++) {
		struct sp_samples *part = statistic->in_use[i];

		if (!part->count)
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
