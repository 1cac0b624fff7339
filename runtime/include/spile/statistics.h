/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Statistics. Each context accumulates on its own, so that needs the lock only in shared mode, and
 * none if no other use can overlap it. Everything else needs the lock exclusively.
 *
 *	static const struct sp_statistic_shape latency_shape = { .histogram = SP_HISTOGRAM_LOG };
 *	static struct sp_statistic *latency;
 *
 *	latency = sp_new_statistic(c, &latency_shape);		in set_up
 *	sp_accumulate(c, latency, 5);
 *	mean = sp_avg(c, sp_aggregate_of(c, latency));
 */
#ifndef SPILE_STATISTICS_H
#define SPILE_STATISTICS_H

#include <spile/context.h>

#define SP_LOG_BUCKETS 128
#define SP_HISTOGRAM_MARGIN 2 /* empty rows that are usually shown next to a filled one */
/* A linear histogram has (high - low) / step + 3 buckets: from 3 to this many. */
#define SP_LINEAR_BUCKETS_MAX 1024

enum sp_histogram {
	SP_HISTOGRAM_NONE,
	SP_HISTOGRAM_LOG,
	SP_HISTOGRAM_LINEAR,
};

/* What the script extracts, besides the count, sum and extremes. It must outlive its users. */
struct sp_statistic_shape {
	enum sp_histogram histogram;
	sp_long low, high, step; /* of a linear histogram */
	int extra_margin; /* added to the usual number of empty rows shown beside a filled one */
	bool variance;
	bool is_read_by_snapshot; /* readers see what sp_snapshot() has collected, and no more */
};

struct sp_statistic;

struct sp_samples {
	sp_long count, sum, min, max;
	sp_long sum_carries; /* the true sum is sum + sum_carries * 2^64 */
	sp_long more[];	     /* the sum of squares and the buckets, as the shape asks */
};

/* All CPUs' samples together. It is valid until its statistic or array next changes. */
typedef struct {
	const struct sp_samples *samples; /* never NULL */
	const struct sp_statistic_shape *shape;
} sp_aggregate;

/* These two can fail. */
struct sp_statistic *sp_new_statistic(struct sp_context *c, const struct sp_statistic_shape *shape);
void sp_accumulate(struct sp_context *c, struct sp_statistic *statistic, sp_long value);

void sp_clear_statistic(struct sp_statistic *statistic);
sp_aggregate sp_aggregate_of(struct sp_context *c, struct sp_statistic *statistic);

static inline sp_long sp_count(sp_aggregate aggregate)
{
	return aggregate.samples->count;
}

/* foreach (i in @hist_log(s)) counts from 0 to below this. */
sp_long sp_bucket_count(struct sp_context *c, sp_aggregate aggregate);

/* Fails if the sum does not fit in 64 bits. */
sp_long sp_sum(struct sp_context *c, sp_aggregate aggregate);

/* All below fail if there are no samples, and sp_variance() also if its result does not fit. */
sp_long sp_min(struct sp_context *c, sp_aggregate aggregate);
sp_long sp_max(struct sp_context *c, sp_aggregate aggregate);
sp_long sp_avg(struct sp_context *c, sp_aggregate aggregate);
sp_long sp_variance(struct sp_context *c, sp_aggregate aggregate);

/* @hist_log(s)[index] */
sp_long sp_bucket(struct sp_context *c, sp_aggregate aggregate, sp_long index);

/* print(@hist_log(s)), and sprint() of it as a temporary. The "ln" forms add nothing to it. */
void sp_print_histogram(struct sp_context *c, sp_aggregate aggregate);
void sp_print_json_histogram(struct sp_context *c, sp_aggregate aggregate, sp_string name);
sp_string sp_sprint_histogram(struct sp_context *c, sp_aggregate aggregate);

#endif
