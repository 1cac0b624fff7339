// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The arithmetic of statistics. The sum and the sum of squares are kept in enough bits that they
 * cannot overflow, so results are exact and do not depend on which CPU took which sample.
 */
#include "samples.h"
#include "wide.h"

/* Fewer than 2^63 squares, each at most 2^126. They start sp_samples.more, if there are any. */
#define SQUARES_WORDS 3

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
	return shape->variance ? SQUARES_WORDS : 0;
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
		unsigned __int128 square = (__int128)value * value;
		const sp_u64 words[SQUARES_WORDS] = { (sp_u64)square, (sp_u64)(square >> 64) };

		sp_add_words((sp_u64 *)samples->more, words, SQUARES_WORDS);
	}
	if (shape->histogram)
		samples->more[first_bucket(shape) + bucket_for(shape, value)]++;
}

void sp_merge_samples(struct sp_samples *total, const struct sp_samples *part,
		      const struct sp_statistic_shape *shape)
{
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
	if (shape->variance)
		sp_add_words((sp_u64 *)total->more, (const sp_u64 *)part->more, SQUARES_WORDS);
	total->count += part->count;
	total->sum_carries += part->sum_carries;
	sp_add_to_sum(total, part->sum);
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

__int128 sp_exact_sum(const struct sp_samples *samples)
{
	return (__int128)((unsigned __int128)samples->sum_carries << 64) + samples->sum;
}

static struct sp_wide sum_magnitude(const struct sp_samples *samples)
{
	__int128 sum = sp_exact_sum(samples);

	return sp_widen(sum < 0 ? -sum : sum);
}

sp_long sp_exact_mean(const struct sp_samples *samples)
{
	sp_u64 magnitude;

	if (!samples->sum_carries)
		return samples->count ? samples->sum / samples->count : 0;
	magnitude = sp_wide_quotient(sum_magnitude(samples), samples->count).words[0];
	return (sp_long)(samples->sum_carries < 0 ? -magnitude : magnitude);
}

/* (n * squares - sum^2) / n / (n - 1), rounded down. */
__int128 sp_exact_variance(const struct sp_samples *samples)
{
	struct sp_wide sum = sum_magnitude(samples), squares = { { 0 } }, result;
	sp_u64 count = samples->count;

	if (count < 2)
		return 0;
	memcpy(squares.words, samples->more, SQUARES_WORDS * sizeof(sp_u64));
	result = sp_wide_difference(sp_wide_product(squares, sp_widen(count)),
				    sp_wide_product(sum, sum));
	result = sp_wide_quotient(sp_wide_quotient(result, count), count - 1);
	return result.words[1] | result.words[2] | result.words[3] ? (__int128)1 << 64
								   : result.words[0];
}

static sp_long narrow(struct sp_context *c, __int128 value, const char *name)
{
	if (value == (sp_long)value)
		return (sp_long)value;
	sp_fail(c, "%s overflows 64 bits", name);
	return 0;
}

sp_long sp_sum(struct sp_context *c, sp_aggregate aggregate)
{
	return narrow(c, sp_exact_sum(aggregate.samples), "@sum");
}

sp_long sp_avg(struct sp_context *c, sp_aggregate aggregate)
{
	return sp_has_samples(c, aggregate) ? sp_exact_mean(aggregate.samples) : 0;
}

sp_long sp_variance(struct sp_context *c, sp_aggregate aggregate)
{
	if (!sp_has_samples(c, aggregate) || !aggregate.shape->variance)
		return 0;
	return narrow(c, sp_exact_variance(aggregate.samples), "@variance");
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
