/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Associative arrays.
 *
 *	static const struct sp_array_shape reads_shape = {
 *		.name = "reads", .keys = "sl", .element = SP_ELEMENT_NUMBER,
 *	};
 *	static struct sp_array *reads;
 *
 *	reads = sp_new_array(c, &reads_shape);			in set_up
 *	sp_array_add(c, reads, SP_VALUES({ .text = name }, { .number = pid }), 1);
 *
 * Keys and values that are passed in may be borrowed from the same array.
 */
#ifndef SPILE_ARRAYS_H
#define SPILE_ARRAYS_H

#include <spile/statistics.h>
#include <spile/strings.h>

#define SP_KEYS_MAX 9
/* The size of an array that wraps, if neither it nor MAXMAPENTRIES is given. */
#define SP_WRAP_CAPACITY 2048

enum sp_element {
	SP_ELEMENT_NUMBER,
	SP_ELEMENT_STRING,
	SP_ELEMENT_STATISTIC,
};

/* It must outlive the array. */
struct sp_array_shape {
	const char *name;
	const char *keys; /* a letter for each: 'l' for long, 's' for string */
	enum sp_element element;
	sp_u32 capacity; /* declared, or from -DMAXMAPENTRIES; 0 to grow within the budget */
	bool capacity_is_default; /* it is MAXMAPENTRIES, which the overflow error then names */
	bool wraps;
	bool has_counters;	  /* numbers that sp_array_count() adds to */
	bool is_read_by_snapshot; /* readers see what sp_snapshot() has collected, and no more */
	struct sp_statistic_shape statistic;
};

struct sp_array;

/* Can fail. */
struct sp_array *sp_new_array(struct sp_context *c, const struct sp_array_shape *shape);

/* Makes lock->shards, each an array of this shape. Can fail. */
void sp_new_shards(struct sp_context *c, struct sp_lock *lock, const struct sp_array_shape *shape);
/* Only for begin, end and error. */
void sp_clear_shards(struct sp_context *c, const struct sp_lock *lock);

static inline struct sp_shard *sp_shard_of(const struct sp_lock *lock, sp_long tid)
{
	return &lock->shards[tid & lock->shard_mask];
}

/* A missing element reads as 0, "" or no samples, and is not created. The string is borrowed. */
sp_long sp_array_number(struct sp_context *c, struct sp_array *array, const union sp_value *keys);
sp_string sp_array_string(struct sp_context *c, struct sp_array *array, const union sp_value *keys);
sp_aggregate sp_array_aggregate(struct sp_context *c, struct sp_array *array,
				const union sp_value *keys);
bool sp_array_has(struct sp_context *c, struct sp_array *array, const union sp_value *keys);

/* These create a missing element, and can fail. In an array that wraps they delete the oldest. */
void sp_array_set_number(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_long value);
void sp_array_set_string(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_string value);
/* For +=, -=, ++ and --, in one look-up. Returns the new value. */
sp_long sp_array_add(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
		     sp_long amount);
/* For <<<, and for += with an unused result. They need the lock only in shared mode. */
void sp_array_count(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
		    sp_long amount);
void sp_array_accumulate(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_long value);

void sp_array_delete(struct sp_context *c, struct sp_array *array, const union sp_value *keys);
void sp_array_clear(struct sp_context *c, struct sp_array *array);

/* Both must have the same shape. */
static inline void sp_swap_arrays(struct sp_array **one, struct sp_array **other)
{
	struct sp_array *first = *one;

	*one = *other;
	*other = first;
}

/* In a slice, bit N of `given` is set if key N is not a "*". The other keys are not read. */
bool sp_array_has_slice(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			unsigned int given);
void sp_array_delete_slice(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			   unsigned int given);

/* What foreach sorts by. Negate one for descending order. */
enum sp_order {
	SP_UNSORTED,
	SP_BY_KEY,			       /* plus the key's index, from 0 */
	SP_BY_VALUE = SP_BY_KEY + SP_KEYS_MAX, /* of a statistic: its count */
	SP_BY_COUNT,
	SP_BY_SUM,
	SP_BY_MIN,
	SP_BY_MAX,
	SP_BY_AVG,
	SP_BY_VARIANCE,
};

#define SP_NO_LIMIT 0x7fffffffffffffffLL

/*
 * foreach (n = [name, pid] in reads[*, 5]- limit 10), in a block of its own:
 *
 *	SP_ITERATOR(each) = sp_iterate(c, reads, -SP_BY_VALUE, 10);
 *	while (sp_next(c, &each)) {
 *		sp_assign(c, &name, each.keys[0].text);
 *		pid = each.keys[1].number;
 *		if (pid != 5)
 *			continue;
 *		n = each.value->number;
 *	}
 *
 * The block may be left in any way, and loops over one array may nest. Both calls can fail, and
 * sp_next() is false once the handler has stopped, or if an element was deleted meanwhile, which
 * the translator is to refuse. Neither charges MAXACTION.
 */
struct sp_iterator {
	const union sp_value *keys;  /* borrowed */
	const union sp_value *value; /* borrowed; not for a statistic */

	/* The rest is the runtime's. */
	struct sp_array *array;
	struct sp_link *next, *private_order;
	sp_long left;
	sp_u32 deletions;
};

#define SP_ITERATOR(name) struct sp_iterator name __attribute__((__cleanup__(sp_end_iteration)))

struct sp_iterator sp_iterate(struct sp_context *c, struct sp_array *array, int order,
			      sp_long limit);
bool sp_next(struct sp_context *c, struct sp_iterator *iterator);
void sp_end_iteration(struct sp_iterator *iterator);

#endif
