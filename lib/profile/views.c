// SPDX-License-Identifier: GPL-2.0-or-later
/* Profiles that are made from others: by function, inverted, and the difference of two. */
#include "lib/profile/profile.h"

#include "lib/util/cleanup.h"

static void copy_runs(struct profile *to, const struct profile *from)
{
	vector_each(run, &from->runs)
		profile_add_run(to, run);
}

static struct profile *empty_copy(const struct profile *profile)
{
	struct profile *copy = profile_new(profile->name);

	profile_set_title(copy, profile->title);
	copy->is_difference = profile->is_difference;
	copy->is_normalized = profile->is_normalized;
	copy->base_runs = profile->base_runs;
	copy_runs(copy, profile);
	return copy;
}

/* Returns the number in `to` of each frame of `from`. */
static uint32_t *copy_functions(struct profile *to, const struct profile *from)
{
	uint32_t *numbers = must_alloc((from->frames.count + 1) * sizeof(*numbers));

	vector_each(frame, &from->frames)
		numbers[(*frame)->number] =
			profile_frame(to, (*frame)->kind, (*frame)->name, (*frame)->object);
	return numbers;
}

/* Unless `base_scale` is 0, the values are multiplied by it and count as a difference's base. */
static void copy_stacks(struct profile *to, const struct profile *from, long double base_scale)
{
	AUTO_FREE uint32_t *frames = copy_functions(to, from);
	AUTO_FREE uint32_t *nodes = must_alloc(from->nodes.count * sizeof(*nodes));
	uint64_t sum = 0, scaled_sum = 0;

	for (size_t i = 1; i < from->nodes.count; i++) {
		const struct profile_node *node = &from->nodes.items[i];
		struct weight weight = node->own;

		if (base_scale != 0) {
			/* Rounding the running sum keeps small values from all becoming 0. */
			sum += weight.value;
			weight.value = weight.base =
				(uint64_t)(sum * base_scale + 0.5L) - scaled_sum;
			scaled_sum += weight.base;
		}
		nodes[i] = profile_extend(to, nodes[node->parent], frames[node->frame], weight);
	}
}

struct profile *profile_by_function(const struct profile *profile)
{
	struct profile *result = empty_copy(profile);

	copy_stacks(result, profile, 0);
	return result;
}

struct profile *profile_inverted(const struct profile *profile)
{
	struct profile *result = empty_copy(profile);
	AUTO_FREE uint32_t *frames = copy_functions(result, profile);
	const struct profile_node *nodes = profile->nodes.items;
	VECTOR(uint32_t) stack = { 0 };

	result->is_inverted = true;
	vector_each(leaf, &profile->nodes) {
		if (!leaf->own.value)
			continue;
		stack.count = 0;
		for (const struct profile_node *at = leaf; at != nodes; at = &nodes[at->parent])
			array_push(&stack, frames[at->frame]);
		profile_add(result, stack.items, stack.count, leaf->own);
	}
	free(stack.items);
	return result;
}

static long double sum_of(const struct profile *profile)
{
	long double sum = 0;

	vector_each(node, &profile->nodes)
		sum += node->own.value;
	return sum;
}

struct profile *profile_difference(const struct profile *before, const struct profile *after,
				   bool normalizes)
{
	struct profile *result = profile_new(after->name);

	result->is_difference = true;
	result->is_normalized = normalizes && sum_of(before) > 0 && sum_of(after) > 0;
	result->base_runs = before->runs.count;
	copy_runs(result, before);
	copy_runs(result, after);
	copy_stacks(result, before, result->is_normalized ? sum_of(after) / sum_of(before) : 1);
	copy_stacks(result, after, 0);
	return result;
}
