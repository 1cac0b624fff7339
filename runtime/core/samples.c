// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The arithmetic of statistics. The variance is Welford's, in scaled integers that wrap: its
 * rounding is part of the language, since scripts choose a shift to suit it.
 */
#include "samples.h"

/* What sp_samples.more starts with, if the shape has a variance. */
enum {
	SCALED_MEAN,
	SQUARES,
	VARIANCE_TERMS
};

const struct sp_samples sp_no_samples;

void *sp_alloc_unshared(struct sp_context *c, sp_size size)
{
	void *block = sp_alloc(c, sp_round_up(size, SP_CACHE_LINE));

	return block ? memset(block, 0, size) : NULL;
}

static sp_u64 linear_steps(const struct sp_statistic_shape *shape, sp_long value)
{
	return ((sp_u64)value - shape->low) / shape->step;
}

bool sp_check_shape(struct sp_context *c, const struct sp_statistic_shape *shape)
{
	if (shape->variance_shift > SP_VARIANCE_SHIFT_MAX) {
		sp_fail(c, "the shift of @variance must be from 0 to %d", SP_VARIANCE_SHIFT_MAX);
		return false;
	}
	if (shape->histogram == SP_HISTOGRAM_LINEAR &&
	    (shape->step <= 0 || shape->high < shape->low ||
	     linear_steps(shape, shape->high) > SP_LINEAR_BUCKETS_MAX - 3)) {
		sp_fail(c, "@hist_linear needs a positive interval, and from 3 to %d buckets",
			SP_LINEAR_BUCKETS_MAX);
		return false;
	}
	return true;
}

sp_u32 sp_buckets_in(const struct sp_statistic_shape *shape)
{
	if (shape->histogram == SP_HISTOGRAM_LINEAR)
		return linear_steps(shape, shape->high) + 3;
	return shape->histogram == SP_HISTOGRAM_LOG ? SP_LOG_BUCKETS : 0;
}

static sp_u32 first_bucket(const struct sp_statistic_shape *shape)
{
	return shape->variance ? VARIANCE_TERMS : 0;
}

const sp_long *sp_buckets_of(sp_aggregate aggregate)
{
	return aggregate.samples->more + first_bucket(aggregate.shape);
}

sp_size sp_samples_size(const struct sp_statistic_shape *shape)
{
	return sizeof(struct sp_samples) +
	       (first_bucket(shape) + sp_buckets_in(shape)) * sizeof(sp_long);
}

static sp_u32 bit_length(sp_u64 nonzero)
{
	return 64 - __builtin_clzll(nonzero);
}

static sp_u32 bucket_for(const struct sp_statistic_shape *shape, sp_long value)
{
	sp_u64 steps;

	if (shape->histogram == SP_HISTOGRAM_LOG) {
		if (value < 0)
			return SP_LOG_BUCKET_OF_ZERO - bit_length(-(sp_u64)value);
		return SP_LOG_BUCKET_OF_ZERO + (value ? bit_length(value) : 0);
	}
	if (value < shape->low)
		return 0;
	steps = linear_steps(shape, value);
	if (value > shape->high && steps > linear_steps(shape, shape->high))
		return sp_buckets_in(shape) - 1;
	return steps + 1;
}

void sp_add_to_distribution(struct sp_samples *samples, const struct sp_statistic_shape *shape,
			    sp_long value)
{
	if (shape->variance) {
		sp_u64 scaled = (sp_u64)value << shape->variance_shift;
		sp_u64 mean = samples->more[SCALED_MEAN], distance = scaled - mean;

		mean += (sp_long)distance / samples->count;
		samples->more[SCALED_MEAN] = (sp_long)mean;
		samples->more[SQUARES] =
			(sp_long)(samples->more[SQUARES] + distance * (scaled - mean));
	}
	if (shape->histogram)
		samples->more[first_bucket(shape) + bucket_for(shape, value)]++;
}

static sp_long scaled_mean(sp_u64 sum, sp_long count, const struct sp_statistic_shape *shape)
{
	return (sp_long)(sum << shape->variance_shift) / count;
}

/* The sum of the samples' squared distances from `mean`. */
static sp_u64 squares_about(const struct sp_samples *samples, sp_long mean)
{
	sp_u64 distance = (sp_u64)samples->more[SCALED_MEAN] - mean;
	sp_long squares = samples->more[SQUARES];

	if (samples->count > 1)
		squares -= squares % (samples->count - 1);
	return squares + samples->count * distance * distance;
}

void sp_merge_samples(struct sp_samples *total, const struct sp_samples *part,
		      const struct sp_statistic_shape *shape)
{
	sp_u64 sum = (sp_u64)total->sum + part->sum;
	sp_u32 first = first_bucket(shape), end = first + sp_buckets_in(shape);

	if (part->count <= 1) {
		if (part->count)
			sp_add_sample(total, shape, part->sum);
		return;
	}
	if (!total->count) {
		memcpy(total, part, sp_samples_size(shape));
		return;
	}
	if (shape->variance) {
		sp_long mean = scaled_mean(sum, total->count + part->count, shape);

		total->more[SQUARES] =
			(sp_long)(squares_about(total, mean) + squares_about(part, mean));
		total->more[SCALED_MEAN] = mean;
	}
	total->count += part->count;
	total->sum = (sp_long)sum;
	if (part->min < total->min)
		total->min = part->min;
	if (part->max > total->max)
		total->max = part->max;
	for (sp_u32 i = first; i < end; i++)
		total->more[i] += part->more[i];
}

bool sp_has_samples(struct sp_context *c, sp_aggregate aggregate)
{
	if (!sp_count(aggregate))
		sp_fail(c, "empty aggregate");
	return sp_count(aggregate);
}

sp_long sp_min(struct sp_context *c, sp_aggregate aggregate)
{
	return sp_has_samples(c, aggregate) ? aggregate.samples->min : 0;
}

sp_long sp_max(struct sp_context *c, sp_aggregate aggregate)
{
	return sp_has_samples(c, aggregate) ? aggregate.samples->max : 0;
}

sp_long sp_avg(struct sp_context *c, sp_aggregate aggregate)
{
	return sp_has_samples(c, aggregate) ? sp_sum(aggregate) / sp_count(aggregate) : 0;
}

sp_long sp_variance(struct sp_context *c, sp_aggregate aggregate)
{
	const struct sp_samples *samples = aggregate.samples;
	const struct sp_statistic_shape *shape = aggregate.shape;
	sp_long squares;

	if (!sp_has_samples(c, aggregate) || samples->count == 1 || !shape->variance)
		return 0;
	squares = (sp_long)squares_about(samples, scaled_mean(samples->sum, samples->count, shape));
	return squares / (samples->count - 1) >> shape->variance_shift >> shape->variance_shift;
}

sp_long sp_bucket_count(SP_UNUSED struct sp_context *c, sp_aggregate aggregate)
{
	return sp_buckets_in(aggregate.shape);
}

sp_long sp_bucket(struct sp_context *c, sp_aggregate aggregate, sp_long index)
{
	if (!sp_has_samples(c, aggregate))
		return 0;
	if (index < 0 || index >= sp_buckets_in(aggregate.shape)) {
		sp_fail(c, "histogram index out of range");
		return 0;
	}
	return sp_buckets_of(aggregate)[index];
}
