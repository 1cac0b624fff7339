// SPDX-License-Identifier: GPL-2.0-or-later
/* A perf map grows while its process runs, so it is reread when a name is missing. */
#include "loader/stacks/generated_code.h"

#include "lib/util/cleanup.h"
#include "loader/stacks/channel.h"

/* Rereading a map that is larger, or was missing this often, takes at most a tenth of the time. */
#define SMALL_PERF_MAP (16 * 1024)
#define MAX_MISSES 16
#define REREAD_PAUSE_FACTOR 10
/* A large map's names are uploaded again when it has grown by this fraction. */
#define GROWTH_DIVISOR 16

static bool charge_perf_map(struct catalog *catalog, const char *path, size_t growth)
{
	if (catalog->perf_map_bytes + growth < SP_PERF_MAP_LIMIT) {
		catalog->perf_map_bytes += growth;
		return true;
	}
	if (!catalog->perf_maps_overflowed)
		warn_of_missing(catalog->reader.options, "names",
				error_advise(error_new("'%s' takes the perf maps past %u MB", path,
						       SP_PERF_MAP_LIMIT >> 20),
					     "have the program write a smaller one"));
	catalog->perf_maps_overflowed = true;
	return false;
}

/* Returns whether it has grown. Most processes have none, and that is no error. */
static bool read_perf_map(struct catalog *catalog, struct catalog_entry *entry)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	double start = seconds_now();

	error_free(object_dir_read_object(&catalog->directory, entry->number, &contents));

	bool has_grown =
		contents.length > entry->perf_map_size &&
		charge_perf_map(catalog, entry->path, contents.length - entry->perf_map_size);

	if (has_grown) {
		perf_map_append(entry->perf_map, contents.bytes + entry->perf_map_size,
				contents.length - entry->perf_map_size);
		entry->perf_map_size = contents.length;
	}
	if (contents.length > SMALL_PERF_MAP || (!contents.length && ++entry->misses > MAX_MISSES))
		entry->reread_at = start + (seconds_now() - start) * REREAD_PAUSE_FACTOR;
	return has_grown;
}

static bool may_reread(const struct catalog *catalog, const struct catalog_entry *entry)
{
	return !catalog->is_final && seconds_now() >= entry->reread_at;
}

const struct perf_map_symbol *generated_code_find(struct catalog *catalog,
						  struct catalog_entry *entry, uint64_t address)
{
	const struct perf_map_symbol *symbol = perf_map_find(entry->perf_map, address);

	if (symbol || !may_reread(catalog, entry) || !read_perf_map(catalog, entry))
		return symbol;
	return perf_map_find(entry->perf_map, address);
}

/* Names are uploaded only if the map has grown by more than `growth` bytes. */
static void read_and_bind(struct catalog *catalog, struct catalog_entry *entry, size_t growth)
{
	struct sp_object_binding binding = { 0 };

	read_perf_map(catalog, entry);
	if (catalog->reader.uploads_names && entry->perf_map_size > entry->uploaded_size + growth) {
		AUTO_FREE struct sp_symbol_table *table =
			perf_map_symbol_table(entry->perf_map, &binding.windows);

		binding.tables[SP_TABLE_SYMBOLS] = upload_symbols(&catalog->uploader, table, false);
		entry->uploaded_size = entry->perf_map_size;
	}
	upload_binding(&catalog->uploader, entry->number, binding);
}

void generated_code_bind(struct catalog *catalog, struct catalog_entry *entry)
{
	read_and_bind(catalog, entry, 0);
}

void generated_code_refresh(struct catalog *catalog, struct catalog_entry *entry)
{
	const size_t uploaded = entry->uploaded_size;

	if (may_reread(catalog, entry))
		read_and_bind(catalog, entry,
			      uploaded > SMALL_PERF_MAP ? uploaded / GROWTH_DIVISOR : 0);
}
