// SPDX-License-Identifier: GPL-2.0-or-later
/* Saving and reading the values of @entry. */
#include "calls.h"

#include "../../core/backtrace.h"

struct sp_saved_value {
	struct sp_saved_value *next;
	u32 size; /* as allocated */
	u32 slot;
	sp_long number;
	sp_string text;

	/* In the first value only. */
	atomic_t other_owners; /* a forked child shares its parent's values */

	char bytes[];
};

struct paired_point {
	struct sp_probe probe;
	struct sp_pairing pairing;
};

const struct sp_probe *sp_entry_probe(const struct sp_probe_group *group, const void *point,
				      size_t point_size)
{
	const struct sp_pairing *wanted = &((const struct paired_point *)point)->pairing;
	size_t index = (point - group->points) / point_size;

	if (wanted->role != SP_ROLE_RETURN)
		return NULL;
	/* It is usually a neighbour, so the search starts just before the point. */
	for (size_t i = 0; i < group->count; i++) {
		const struct paired_point *other =
			group->points + (index + group->count - 1 + i) % group->count * point_size;

		if (other->pairing.role == SP_ROLE_ENTRY && other->pairing.number == wanted->number)
			return &other->probe;
	}
	return NULL;
}

void sp_share_saved_values(const struct sp_saved_values *saved)
{
	if (saved->others)
		atomic_inc(&saved->others->other_owners);
}

void sp_free_other_values(struct sp_saved_values *saved)
{
	struct sp_saved_value *value = saved->others, *next;

	saved->others = NULL;
	if (atomic_dec_return(&value->other_owners) >= 0)
		return;
	for (; value; value = next) {
		next = value->next;
		if (value->text.stack)
			sp_backtrace_drop(value->text.backtrace);
		sp_free(value, value->size);
	}
}

static struct sp_saved_value *add_value(struct sp_context *c, sp_long slot, u32 text_length)
{
	struct sp_saved_values *saved = sp_event_of(c)->saved;
	u32 size = sizeof(struct sp_saved_value) + text_length;
	struct sp_saved_value *value;

	if (!saved) {
		sp_fail(c, "@entry is valid only in a return probe");
		return NULL;
	}
	value = sp_alloc(c, size);
	if (value) {
		*value = (struct sp_saved_value){ .next = saved->others,
						  .size = size,
						  .slot = slot };
		saved->others = value;
	}
	return value;
}

static noinline void add_number(struct sp_context *c, sp_long slot, sp_long number)
{
	struct sp_saved_value *value = add_value(c, slot, 0);

	if (value)
		value->number = number;
}

void sp_entry_save_long(struct sp_context *c, sp_long slot, sp_long number)
{
	struct sp_saved_values *saved = sp_event_of(c)->saved;

	if (unlikely(!saved || (u64)slot >= SP_INLINE_NUMBERS)) {
		add_number(c, slot, number);
		return;
	}
	saved->numbers[slot] = number;
	saved->has_number |= BIT(slot);
}

void sp_entry_save_string(struct sp_context *c, sp_long slot, sp_string text)
{
	u32 length = min_t(u32, text.length, SP_ALLOC_MAX - sizeof(struct sp_saved_value));
	struct sp_saved_value *value = add_value(c, slot, length);

	if (!value)
		return;
	if (text.stack) {
		sp_backtrace_get(text.backtrace);
		value->text = text;
	} else if (length) {
		value->text = SP_BYTES(memcpy(value->bytes, text.bytes, length), length);
	}
}

static const struct sp_saved_value *find_value(struct sp_context *c, sp_long slot)
{
	const struct sp_saved_values *saved = sp_event_of(c)->saved;

	for (struct sp_saved_value *value = saved ? saved->others : NULL; value;
	     value = value->next)
		if (value->slot == slot)
			return value;
	/* The entry handler stopped early, and its error or skip has been counted. */
	if (!sp_stopped(c))
		c->status = SP_ABORTED;
	return NULL;
}

sp_long sp_entry_long(struct sp_context *c, sp_long slot)
{
	const struct sp_saved_values *saved = sp_event_of(c)->saved;
	const struct sp_saved_value *value;

	if (likely(saved && (u64)slot < SP_INLINE_NUMBERS && saved->has_number & BIT(slot)))
		return saved->numbers[slot];
	value = find_value(c, slot);
	return value ? value->number : 0;
}

sp_string sp_entry_string(struct sp_context *c, sp_long slot)
{
	const struct sp_saved_value *value = find_value(c, slot);

	return value ? value->text : SP_EMPTY;
}
