// SPDX-License-Identifier: GPL-2.0-or-later
/* Saving and reading the values of @entry. */
#include "calls.h"

#include "../../core/backtrace.h"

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

void sp_call_share(struct sp_call *call)
{
	if (call)
		atomic_inc(&call->other_owners);
}

void sp_call_free(struct sp_call *call)
{
	if (call && atomic_dec_return(&call->other_owners) >= 0)
		return;
	while (call) {
		struct sp_call *next = call->next_value;

		if (call->text.stack)
			sp_backtrace_drop(call->text.backtrace);
		sp_free(call, call->size);
		call = next;
	}
}

static struct sp_call *add_value(struct sp_context *c, sp_long slot, u32 text_length)
{
	const struct sp_event *event = sp_event_of(c);
	u32 size = sizeof(struct sp_call) + text_length;
	struct sp_call *value;

	if (!event->call) {
		sp_fail(c, "@entry is valid only in a return probe");
		return NULL;
	}
	value = sp_alloc(c, size);
	if (value) {
		*value = (struct sp_call){ .next_value = *event->call, .size = size, .slot = slot };
		*event->call = value;
	}
	return value;
}

void sp_entry_save_long(struct sp_context *c, sp_long slot, sp_long number)
{
	struct sp_call *value = add_value(c, slot, 0);

	if (value)
		value->number = number;
}

void sp_entry_save_string(struct sp_context *c, sp_long slot, sp_string text)
{
	u32 length = min_t(u32, text.length, SP_ALLOC_MAX - sizeof(struct sp_call));
	struct sp_call *value = add_value(c, slot, length);

	if (!value)
		return;
	if (text.stack) {
		sp_backtrace_get(text.backtrace);
		value->text = text;
	} else if (length) {
		value->text = SP_BYTES(memcpy(value->bytes, text.bytes, length), length);
	}
}

static const struct sp_call *find_value(struct sp_context *c, sp_long slot)
{
	const struct sp_event *event = sp_event_of(c);

	for (struct sp_call *value = event->call ? *event->call : NULL; value;
	     value = value->next_value)
		if (value->slot == slot)
			return value;
	/* The entry handler stopped early, and its error or skip has been counted. */
	if (!sp_stopped(c))
		c->status = SP_ABORTED;
	return NULL;
}

sp_long sp_entry_long(struct sp_context *c, sp_long slot)
{
	const struct sp_call *value = find_value(c, slot);

	return value ? value->number : 0;
}

sp_string sp_entry_string(struct sp_context *c, sp_long slot)
{
	const struct sp_call *value = find_value(c, slot);

	return value ? value->text : SP_EMPTY;
}
