// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * foreach. As in SystemTap, sorting reorders the array itself. If an outer loop is iterating over
 * the same array, the inner one sorts a list of proxies instead, so that the outer one still sees
 * each element once.
 */
#include "sort.h"

static void free_proxies(struct sp_link *list)
{
	while (list) {
		struct sp_link *proxy = list;

		list = list->next;
		sp_free(proxy, sizeof(struct sp_proxy));
	}
}

static struct sp_link *make_proxies(struct sp_context *c, const struct sp_table *table)
{
	struct sp_link head = { NULL }, *last = &head;

	for (struct sp_link *link = table->head.next; link; link = link->next) {
		struct sp_proxy *proxy = sp_alloc(c, sizeof(*proxy));

		if (!proxy) {
			free_proxies(head.next);
			return NULL;
		}
		*proxy = (struct sp_proxy){ .entry = sp_entry_at(link) };
		last->next = &proxy->link;
		last = &proxy->link;
		sp_pace(c, 1);
	}
	return head.next;
}

struct sp_iterator sp_iterate(struct sp_context *c, struct sp_array *array, int order,
			      sp_long limit)
{
	struct sp_iterator iterator = { .array = array, .left = limit };
	struct sp_table *table = &array->table;
	struct sp_sort sort = {
		.c = c,
		.array = array,
		.by = order < 0 ? -order : order,
		.descending = order<0, .of_proxies = array->iterators> 0,
	};

	sp_gather(c, array);
	array->iterators++;
	iterator.deletions = array->deletions;
	if (order == SP_UNSORTED || limit < 0) {
		iterator.next = table->head.next;
	} else if (sort.of_proxies) {
		iterator.private_order = sp_sort_list(&sort, make_proxies(c, table), limit);
		iterator.next = iterator.private_order;
	} else {
		iterator.next = sp_sort_list(&sort, table->head.next, limit);
		sp_table_reorder(table, iterator.next);
	}
	return iterator;
}

bool sp_next(struct sp_context *c, struct sp_iterator *iterator)
{
	struct sp_link *link = iterator->next;
	struct sp_entry *entry;

	if (!link || iterator->left <= 0 || sp_stopped(c))
		return false;
	if (iterator->deletions != iterator->array->deletions) {
		sp_fail(c, "an element of '%s' was deleted during a foreach over it",
			iterator->array->shape->name);
		return false;
	}
	entry = iterator->private_order ? ((struct sp_proxy *)link)->entry : sp_entry_at(link);
	iterator->keys = entry->keys;
	iterator->value = sp_value_of(&iterator->array->table, entry);
	iterator->next = link->next;
	iterator->left--;
	return true;
}

void sp_end_iteration(struct sp_iterator *iterator)
{
	free_proxies(iterator->private_order);
	iterator->array->iterators--;
}
