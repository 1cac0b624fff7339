// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A merge sort for "foreach ... limit N". It keeps the best N entries so far, and skips those that
 * cannot displace one. Candidates are merged in batches. The batch size decides the order of the
 * entries past the limit, which a later foreach can see, so it is chosen to give SystemTap's order.
 */
#include "sort.h"

#include "samples.h"

#define SHORT_LIMIT 30 /* up to this, candidates are taken one by one */
#define BATCH_MIN 2048 /* SystemTap sorts an array of its default size completely */
#define RUN_LEVELS 32  /* a table has fewer than 2^32 entries */

struct queue {
	struct sp_link head, *last;
	sp_u64 count;
};

struct selection {
	struct sp_link *best, *displaced; /* both in order */
	struct sp_link *worst_of_best;	  /* NULL until there are `limit` of them */
	sp_u64 limit;
};

static struct sp_entry *entry_of(const struct sp_sort *sort, struct sp_link *link)
{
	return sort->of_proxies ? ((struct sp_proxy *)link)->entry : sp_entry_at(link);
}

static __int128 measure(const struct sp_sort *sort, const struct sp_samples *samples)
{
	switch (sort->by) {
	case SP_BY_SUM:
		return sp_exact_sum(samples);
	case SP_BY_MIN:
		return samples->min;
	case SP_BY_MAX:
		return samples->max;
	case SP_BY_AVG:
		return sp_exact_mean(samples);
	case SP_BY_VARIANCE:
		return sort->array->shape->statistic.variance ? sp_exact_variance(samples) : 0;
	default:
		return samples->count;
	}
}

static bool is_less(const struct sp_sort *sort, struct sp_entry *left, struct sp_entry *right)
{
	const struct sp_table *table = &sort->array->table;
	enum sp_element element = sort->array->shape->element;
	sp_u32 position = table->layout.key_count;
	bool is_string = element == SP_ELEMENT_STRING;

	if (sort->by < SP_BY_VALUE) {
		position = sort->by - SP_BY_KEY;
		is_string = table->layout.string_keys >> position & 1;
	} else if (element == SP_ELEMENT_STATISTIC) {
		return measure(sort, sp_value_of(table, left)) <
		       measure(sort, sp_value_of(table, right));
	}
	if (is_string)
		return sp_compare(sort->c, left->keys[position].text, right->keys[position].text) <
		       0;
	return left->keys[position].number < right->keys[position].number;
}

static bool precedes(struct sp_sort *sort, struct sp_link *link, struct sp_link *other)
{
	struct sp_entry *left = entry_of(sort, link), *right = entry_of(sort, other);

	sp_pace(sort->c, 1);
	return sort->descending ? is_less(sort, right, left) : is_less(sort, left, right);
}

static struct sp_link *merge(struct sp_sort *sort, struct sp_link *earlier, struct sp_link *later)
{
	struct sp_link head, *last = &head;

	while (earlier && later) {
		struct sp_link **source = precedes(sort, later, earlier) ? &later : &earlier;

		last->next = *source;
		last = *source;
		*source = last->next;
	}
	last->next = earlier ? earlier : later;
	return head.next;
}

static struct sp_link *join(struct sp_link *front, struct sp_link *back)
{
	struct sp_link head = { front }, *last = &head;

	if (!back)
		return front;
	while (last->next)
		last = last->next;
	last->next = back;
	return head.next;
}

/* A handler that runs out of time leaves the rest unsorted, and loses no link. */
static struct sp_link *merge_sort(struct sp_sort *sort, struct sp_link *list)
{
	struct sp_link *runs[RUN_LEVELS], *sorted = NULL; /* runs[n] has 2^n links, or none */
	int levels = 0;

	while (list && !sp_stopped(sort->c)) {
		struct sp_link *run = list;
		int level;

		list = list->next;
		run->next = NULL;
		for (level = 0; level < levels && runs[level]; level++) {
			run = merge(sort, runs[level], run);
			runs[level] = NULL;
		}
		runs[level] = run;
		levels += level == levels;
	}
	for (int level = 0; level < levels; level++)
		sorted = merge(sort, runs[level], sorted);
	return join(sorted, list);
}

static void clear_queue(struct queue *queue)
{
	*queue = (struct queue){ .last = &queue->head };
}

static void enqueue(struct queue *queue, struct sp_link *link)
{
	link->next = NULL;
	queue->last->next = link;
	queue->last = link;
	queue->count++;
}

static void take_batch(struct sp_sort *sort, struct selection *selection, struct queue *batch)
{
	struct sp_link *last_kept;

	selection->best = merge(sort, selection->best, merge_sort(sort, batch->head.next));
	clear_queue(batch);
	last_kept = selection->best;
	for (sp_u64 rank = 1; last_kept && rank < selection->limit; rank++)
		last_kept = last_kept->next;
	if (last_kept) {
		selection->displaced = join(last_kept->next, selection->displaced);
		selection->worst_of_best = last_kept;
		last_kept->next = NULL;
	}
}

struct sp_link *sp_sort_list(struct sp_sort *sort, struct sp_link *list, sp_u64 limit)
{
	sp_u64 batch_size = limit <= SHORT_LIMIT ? 1 : limit + BATCH_MIN;
	struct selection selection = { .limit = limit };
	struct queue batch, passed_over;

	if (!limit || limit >= sort->array->table.count)
		return merge_sort(sort, list);
	clear_queue(&batch);
	clear_queue(&passed_over);
	while (list) {
		struct sp_link *link = list;

		list = list->next;
		if (!selection.worst_of_best || precedes(sort, link, selection.worst_of_best))
			enqueue(&batch, link);
		else
			enqueue(&passed_over, link);
		if (batch.count == batch_size)
			take_batch(sort, &selection, &batch);
	}
	take_batch(sort, &selection, &batch);
	return join(selection.best, join(selection.displaced, passed_over.head.next));
}
