// SPDX-License-Identifier: GPL-2.0-or-later
/* Histograms as text. The layout is SystemTap's, because existing tools parse it. */
#include <spile/arithmetic.h>

#include "samples.h"
#include "writer.h"

#define BAR_WIDTH 50
#define LABEL_WIDTH_MIN 5 /* of the heading, "value" */

struct chart {
	const struct sp_statistic_shape *shape;
	const sp_long *counts;
	int first, last, overflow; /* buckets; only a linear histogram has one for overflow */
	int label_width, count_width;
	sp_long scale; /* samples for each mark of a bar */
};

static int decimal_width(sp_long value)
{
	int width = value < 0 ? 2 : 1;

	while (value /= 10)
		width++;
	return width;
}

static int greater(int left, int right)
{
	return left > right ? left : right;
}

static bool is_linear(const struct chart *chart)
{
	return chart->shape->histogram == SP_HISTOGRAM_LINEAR;
}

static sp_long bucket_start(const struct chart *chart, int bucket)
{
	if (is_linear(chart))
		return (sp_long)(chart->shape->low + (sp_u64)chart->shape->step * (bucket - 1));
	if (bucket > SP_LOG_BUCKET_OF_ZERO)
		return 1LL << (bucket - SP_LOG_BUCKET_OF_ZERO - 1);
	if (bucket < SP_LOG_BUCKET_OF_ZERO)
		return (sp_long)(~0ULL << (SP_LOG_BUCKET_OF_ZERO - 1 - bucket));
	return 0;
}

static void choose_rows(struct chart *chart, int bucket_count)
{
	int lowest = 0, highest = bucket_count - 1;

	chart->last = highest;
	while (!chart->counts[chart->first] && chart->first < highest)
		chart->first++;
	while (!chart->counts[chart->last] && chart->last > chart->first)
		chart->last--;
	if (is_linear(chart)) {
		lowest += !chart->counts[lowest];
		highest -= !chart->counts[highest];
	} else if (chart->first >= SP_LOG_BUCKET_OF_ZERO) {
		lowest = SP_LOG_BUCKET_OF_ZERO;
	}
	chart->first = greater(chart->first - SP_HISTOGRAM_MARGIN, lowest);
	chart->last = chart->last + SP_HISTOGRAM_MARGIN < highest
			      ? chart->last + SP_HISTOGRAM_MARGIN
			      : highest;
}

/* A linear histogram leaves room for its start, shown or not, and for the end of its last row. */
static int label_width(const struct chart *chart)
{
	if (!is_linear(chart))
		return greater(decimal_width(bucket_start(chart, chart->first)),
			       decimal_width(bucket_start(chart, chart->last)));
	return greater(decimal_width(chart->shape->low) + (chart->first == 0),
		       decimal_width(bucket_start(chart, chart->last + 1)) +
			       (chart->last == chart->overflow));
}

static struct chart lay_out(sp_aggregate aggregate)
{
	struct chart chart = { .shape = aggregate.shape, .counts = sp_buckets_of(aggregate) };
	int bucket_count = (int)sp_buckets_in(aggregate.shape);
	sp_long largest = 1;

	chart.overflow = is_linear(&chart) ? bucket_count - 1 : -1;
	choose_rows(&chart, bucket_count);
	for (int bucket = chart.first; bucket <= chart.last; bucket++)
		if (chart.counts[bucket] > largest)
			largest = chart.counts[bucket];
	chart.scale = (largest - 1) / BAR_WIDTH + 1;
	chart.count_width = decimal_width(largest);
	chart.label_width = greater(label_width(&chart), LABEL_WIDTH_MIN);
	return chart;
}

static void put_row(struct sp_writer *writer, const struct chart *chart, int bucket)
{
	sp_long count = chart->counts[bucket], bar = count / chart->scale, label;
	sp_string mark = SP_EMPTY;

	if (is_linear(chart) && bucket == 0) {
		mark = SP_TEXT("<");
		bucket++;
	} else if (bucket == chart->overflow) {
		mark = SP_TEXT(">");
		bucket--;
	}
	label = bucket_start(chart, bucket);
	sp_put_format(writer, "%*s%d |",
		      SP_VALUES({ .number = chart->label_width - decimal_width(label) },
				{ .text = mark }, { .number = label }));
	sp_put_repeated(writer, '@', bar);
	sp_put_format(
		writer, " %*d\n",
		SP_VALUES({ .number = BAR_WIDTH - bar + chart->count_width }, { .number = count }));
}

static bool is_near_samples(const struct chart *chart, int bucket)
{
	int margin = SP_HISTOGRAM_MARGIN + chart->shape->extra_margin;

	for (int other = greater(bucket - margin, chart->first);
	     other <= bucket + margin && other <= chart->last; other++)
		if (chart->counts[other])
			return true;
	return false;
}

static void put_histogram(struct sp_writer *writer, sp_aggregate aggregate)
{
	struct chart chart;
	bool skipping = false;

	if (!sp_has_samples(writer->c, aggregate) || !aggregate.shape->histogram)
		return;
	chart = lay_out(aggregate);
	sp_put_repeated(writer, ' ', chart.label_width - LABEL_WIDTH_MIN);
	sp_put_string(writer, SP_TEXT("value |"));
	sp_put_repeated(writer, '-', BAR_WIDTH);
	sp_put_string(writer, SP_TEXT(" count\n"));
	for (int bucket = chart.first; bucket <= chart.last; bucket++) {
		bool shown = is_near_samples(&chart, bucket);

		if (shown && skipping) {
			sp_put_repeated(writer, ' ', chart.label_width);
			sp_put_string(writer, SP_TEXT(" ~\n"));
		}
		if (shown)
			put_row(writer, &chart, bucket);
		skipping = !shown;
	}
	sp_put_byte(writer, '\n');
}

void sp_print_histogram(struct sp_context *c, sp_aggregate aggregate)
{
	char buffer[SP_PRINT_BUFFER_SIZE];
	struct sp_writer writer = sp_start_print(c, buffer);

	put_histogram(&writer, aggregate);
	sp_finish_print(&writer);
}

/* A bucket that is open at one end has no bound there. */
static void put_json_bucket(struct sp_writer *writer, const struct chart *chart, int bucket)
{
	sp_long start = bucket_start(chart, bucket), min = start, max = start;

	if (is_linear(chart))
		max = (sp_long)((sp_u64)start + chart->shape->step - 1);
	else if (start > 0)
		max = start + (start - 1);
	else if (start < 0 && start != SP_LONG_MIN)
		min = start + (start + 1);
	sp_put_byte(writer, '{');
	if (!is_linear(chart) || bucket > 0)
		sp_put_format(writer, "\"min\":%d,", SP_VALUES({ .number = min }));
	if (bucket != chart->overflow)
		sp_put_format(writer, "\"max\":%d,", SP_VALUES({ .number = max }));
	sp_put_format(writer, "\"count\":%d}", SP_VALUES({ .number = chart->counts[bucket] }));
}

void sp_print_json_histogram(struct sp_context *c, sp_aggregate aggregate, sp_string name)
{
	char buffer[SP_PRINT_BUFFER_SIZE];
	struct sp_writer writer = sp_start_print(c, buffer);
	sp_string separator = SP_EMPTY;
	struct chart chart;

	if (!sp_has_samples(c, aggregate))
		return;
	chart = lay_out(aggregate);
	sp_begin_json_line(c);
	sp_put_format(&writer, "{\"type\":\"histogram\",\"name\":\"%s\",\"buckets\":[",
		      SP_VALUES({ .text = name }));
	for (int bucket = chart.first; bucket <= chart.last; bucket++) {
		if (!chart.counts[bucket])
			continue;
		sp_put_string(&writer, separator);
		put_json_bucket(&writer, &chart, bucket);
		separator = SP_TEXT(",");
	}
	sp_put_string(&writer, SP_TEXT("]}\n"));
	sp_finish_print(&writer);
}

sp_string sp_sprint_histogram(struct sp_context *c, sp_aggregate aggregate)
{
	struct sp_writer writer = sp_start_string(c);

	put_histogram(&writer, aggregate);
	return sp_finish_string(&writer);
}
