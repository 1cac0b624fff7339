/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The samples of one context, or the merged samples of several. Zero-filled is empty. */
#ifndef SPILE_CORE_SAMPLES_H
#define SPILE_CORE_SAMPLES_H

#include <spile/statistics.h>

#include "base/bytes.h"

#define SP_LOG_BUCKET_OF_ZERO (SP_LOG_BUCKETS / 2)

extern const struct sp_samples sp_no_samples;

/*
 * Zero-filled memory on cache lines of its own, kept to the end of the run. NULL after sp_skip().
 */
void *sp_alloc_unshared(struct sp_context *c, sp_size size);

/* False, with an error raised, if the shape is one that the translator should have refused. */
bool sp_check_shape(struct sp_context *c, const struct sp_statistic_shape *shape);

sp_size sp_samples_size(const struct sp_statistic_shape *shape);
sp_u32 sp_buckets_in(const struct sp_statistic_shape *shape);
const sp_long *sp_buckets_of(sp_aggregate aggregate);

/* False, with an error raised, if there are no samples. */
bool sp_has_samples(struct sp_context *c, sp_aggregate aggregate);

/* These never fail, so arrays can be sorted by them. A variance is capped at 2^64. */
__int128 sp_exact_sum(const struct sp_samples *samples);
sp_long sp_exact_mean(const struct sp_samples *samples);
__int128 sp_exact_variance(const struct sp_samples *samples);

void sp_add_to_distribution(struct sp_samples *samples, const struct sp_statistic_shape *shape,
			    sp_long value);

static SP_ALWAYS_INLINE void sp_add_to_sum(struct sp_samples *samples, sp_long value)
{
	if (sp_unlikely(__builtin_add_overflow(samples->sum, value, &samples->sum)))
		samples->sum_carries += value < 0 ? -1 : 1;
}

static SP_ALWAYS_INLINE void sp_add_sample(struct sp_samples *samples,
					   const struct sp_statistic_shape *shape, sp_long value)
{
	if (sp_unlikely(!samples->count++))
		samples->min = samples->max = value;
	else if (value < samples->min)
		samples->min = value;
	else if (value > samples->max)
		samples->max = value;
	sp_add_to_sum(samples, value);
	if (shape->histogram | shape->variance)
		sp_add_to_distribution(samples, shape, value);
}

/* Moves each context's samples into the total. */
void sp_collect_statistic(struct sp_statistic *statistic);

void sp_merge_samples(struct sp_samples *total, const struct sp_samples *part,
		      const struct sp_statistic_shape *shape);

#endif
