// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/name_table.h"

#include <string.h>

#include <libiberty/hashtab.h>

#include "lib/util/arena.h"

struct entry {
	const char *name;
	const void *value;
};

static hashval_t hash_entry(const void *entry)
{
	return htab_hash_string(((const struct entry *)entry)->name);
}

static int same_name(const void *left, const void *right)
{
	return !strcmp(((const struct entry *)left)->name, ((const struct entry *)right)->name);
}

static void *allocate_slots(size_t count, size_t size)
{
	return arena_alloc(count * size);
}

void *name_table_get(const struct name_table *table, const char *name)
{
	const struct entry *entry =
		table->entries ? htab_find(table->entries, &(struct entry){ name, NULL }) : NULL;

	return entry ? (void *)entry->value : NULL;
}

void name_table_put(struct name_table *table, const char *name, const void *value)
{
	struct entry entry = { name, value };

	if (!table->entries)
		table->entries =
			htab_create_alloc(7, hash_entry, same_name, NULL, allocate_slots, NULL);
	*htab_find_slot(table->entries, &entry, INSERT) = arena_copy(&entry, sizeof(entry));
}
