/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table from text to pointers, in the arena. Zero-filled is empty. Keys are not copied. */
#ifndef SPILE_UTIL_NAME_TABLE_H
#define SPILE_UTIL_NAME_TABLE_H

struct name_table {
	struct htab *entries;
};

void *name_table_get(const struct name_table *table, const char *name); /* NULL if absent */
void name_table_put(struct name_table *table, const char *name, const void *value);

#endif
