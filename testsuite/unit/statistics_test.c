// SPDX-License-Identifier: GPL-2.0-or-later
/* Statistics that several CPUs fill at once. */
#include <pthread.h>
#include <stdint.h>

#include "testsuite/unit/values.h"

#define SAMPLES_PER_CPU 20000
#define KEYS 1000

static const struct sp_array_shape shape = {
	.name = "s",
	.keys = "l",
	.element = SP_ELEMENT_STATISTIC,
	.statistic = { .histogram = SP_HISTOGRAM_LOG, .variance = true },
};

static struct sp_array *array;
static struct sp_statistic *scalar;

static void *fill(void *context)
{
	struct sp_context *c = context;

	for (int i = 0; i < SAMPLES_PER_CPU; i++) {
		sp_array_accumulate(c, array, KEY(i % KEYS), 100 * c->index);
		sp_accumulate(c, scalar, 100 * c->index);
	}
	return NULL;
}

/* It holds equally many of 0, 100, 200 and 300. */
static bool is_complete(struct sp_context *c, sp_aggregate aggregate, sp_long count)
{
	return sp_count(aggregate) == count && sp_sum(c, aggregate) == 150 * count &&
	       sp_min(c, aggregate) == 0 && sp_max(c, aggregate) == 300 &&
	       sp_bucket(c, aggregate, SP_LOG_BUCKETS / 2) == count / UNIT_CPUS &&
	       sp_variance(c, aggregate) == 12500 * count / (count - 1);
}

TEST(no_sample_is_lost_between_readings)
{
	struct sp_context *c = unit_begin(0);

	array = sp_new_array(c, &shape);
	scalar = sp_new_statistic(c, &shape.statistic);
	for (sp_long round = 1; round <= 2; round++) {
		sp_long total = round * UNIT_CPUS * SAMPLES_PER_CPU, complete = 0;
		pthread_t threads[UNIT_CPUS];

		for (int cpu = 0; cpu < UNIT_CPUS; cpu++)
			pthread_create(&threads[cpu], NULL, fill, unit_begin(cpu));
		for (int cpu = 0; cpu < UNIT_CPUS; cpu++)
			pthread_join(threads[cpu], NULL);
		for (int key = 0; key < KEYS; key++)
			complete += is_complete(c, sp_array_aggregate(c, array, KEY(key)),
						total / KEYS);
		CHECK_EQUAL(complete, KEYS);
		CHECK(is_complete(c, sp_aggregate_of(c, scalar), total));
	}
}

TEST(sums_that_overflow_on_each_cpu_are_merged_exactly)
{
	struct sp_context *c = unit_begin(0);
	struct sp_statistic *statistic = sp_new_statistic(c, &shape.statistic);

	for (sp_long i = 0; i < 1000; i++)
		sp_accumulate(unit_begin(i % UNIT_CPUS), statistic, INT64_MIN + 3 * i);
	CHECK_EQUAL(sp_avg(c, sp_aggregate_of(c, statistic)), INT64_MIN + 1499);
	CHECK_EQUAL(sp_variance(c, sp_aggregate_of(c, statistic)), 750750);
	sp_sum(c, sp_aggregate_of(c, statistic));
	CHECK_STRING(take_error(c), "@sum overflows 64 bits");
}

TEST(deleting_reaches_every_cpu)
{
	struct sp_context *c = unit_begin(0);

	sp_array_accumulate(unit_begin(1), array, KEY(-1), 1);
	sp_array_delete(c, array, KEY(-1));
	CHECK(!sp_array_has(c, array, KEY(-1)));
	sp_array_accumulate(unit_begin(2), array, KEY(-2), 1);
	sp_array_clear(c, array);
	CHECK(!sp_array_has_slice(c, array, NULL, 0));
	sp_clear_statistic(scalar);
	CHECK_EQUAL(sp_count(sp_aggregate_of(c, scalar)), 0);
}

TEST(a_declared_size_counts_what_was_gathered)
{
	static const struct sp_array_shape small = { "s", "l", SP_ELEMENT_STATISTIC,
						     .capacity = 2 };
	struct sp_context *c = unit_begin(0);
	struct sp_array *limited = sp_new_array(c, &small);

	sp_array_accumulate(c, limited, KEY(1), 1);
	CHECK(sp_array_has(c, limited, KEY(1)));
	sp_array_accumulate(c, limited, KEY(2), 1);
	sp_array_accumulate(c, limited, KEY(1), 1);
	CHECK_STRING(take_error(c), "");
	sp_array_accumulate(c, limited, KEY(3), 1);
	CHECK_STRING(take_error(c), "Array overflow, check size limit (2)");
}

TEST(extreme_values_find_their_buckets)
{
	static const struct sp_statistic_shape wide = { SP_HISTOGRAM_LINEAR, INT64_MIN, INT64_MAX,
							INT64_MAX, .variance = true };
	struct sp_context *c = unit_begin(0);
	struct sp_statistic *statistic = sp_new_statistic(c, &wide);
	sp_aggregate aggregate;

	sp_accumulate(c, statistic, INT64_MIN);
	sp_accumulate(c, statistic, INT64_MAX);
	aggregate = sp_aggregate_of(c, statistic);
	CHECK(sp_bucket(c, aggregate, 1) == 1 && sp_bucket(c, aggregate, 3) == 1);
	CHECK(strstr(c_string(sp_sprint_histogram(c, aggregate)), "\n-9223372036854775808 |@ "));
	CHECK(!sp_new_statistic(c,
				&(struct sp_statistic_shape){ .histogram = SP_HISTOGRAM_LINEAR }));
	CHECK(strstr(c->message, "positive interval"));
}
