// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Answers each new object with tables: embedded ones if they match, else ones made from its file.
 */
#include "runtime/staprun/stacks/catalog.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "runtime/staprun/stacks/channel.h"

/* A perf map that is larger is reread for no more than a tenth of the time. */
#define SMALL_PERF_MAP (16 * 1024)
#define REREAD_PAUSE_FACTOR 10
/* So is one that was missing this often. */
#define MOST_MISSES 16

/* Frees `error`. The module warns if a stack suffers from it; this gives the details. */
static void explain(const struct catalog *catalog, struct error *error)
{
	if (error && catalog->options->verbosity)
		fprintf(stderr, "staprun: %s\n", error->message);
	error_free(error);
}

/* Frees `error`, which may be NULL. */
static void warn_of_missing(const struct catalog *catalog, const char *what, struct error *error)
{
	if (error && !catalog->options->no_warnings)
		error_warn(error_advise(
			error_new("%s, so its frames have no %s", error->message, what), "%s",
			error->remedy ? error->remedy : "check the file and its debug file"));
	error_free(error);
}

const struct sp_symbol_table *image_symbols(struct catalog *catalog, struct image *image)
{
	struct untrusted_file *file = &image->origin.file;
	struct error *error = NULL;

	if (image->embedded)
		return image->embedded->symbols;
	if (!image->sought_symbols && origin_is_intact(&image->origin))
		error = parsers_read(&catalog->parsers, file, PARSE_SYMBOLS, &image->symbols);
	else if (!image->sought_symbols)
		error = error_advise(error_new("'%s' was overwritten during the run", file->name),
				     "name it with -d, which keeps its symbols");
	image->sought_symbols = true;
	warn_of_missing(catalog, "names", error);
	return (const struct sp_symbol_table *)image->symbols.bytes;
}

size_t image_source_lines(struct catalog *catalog, struct image *image, uint64_t offset,
			  struct source_line lines[MOST_INLINED])
{
	struct error *error;
	size_t count;

	if (image->lacks_lines || !origin_is_intact(&image->origin))
		return 0;
	error = parsers_source_lines(&catalog->parsers, &image->origin.file, offset, lines, &count);
	image->lacks_lines = error;
	warn_of_missing(catalog, "source lines", error);
	return count;
}

/* 0 if there is none. */
static uint32_t parse_and_upload(struct catalog *catalog, struct image *image, enum parser_job job,
				 enum sp_table_kind kind)
{
	AUTO_BUFFER struct buffer table = { 0 };

	explain(catalog, parsers_read(&catalog->parsers, &image->origin.file, job, &table));
	return table.length ? upload_table(&catalog->uploader, kind, table.bytes, table.length) : 0;
}

static void upload_tables(struct catalog *catalog, struct image *image)
{
	const struct embedded_object *embedded = image->embedded;
	sp_u32 *tables = image->binding.tables;
	const struct sp_symbol_table *symbols;

	if (!embedded && catalog->options->no_on_demand) {
		image->binding.verdict = SP_VERDICT_NOT_EMBEDDED;
		return;
	}
	tables[SP_TABLE_UNWIND] =
		embedded ? upload_table(&catalog->uploader, SP_TABLE_UNWIND, embedded->unwind,
					embedded->unwind->size)
			 : parse_and_upload(catalog, image, PARSE_UNWIND, SP_TABLE_UNWIND);
	if (!tables[SP_TABLE_UNWIND]) {
		image->binding.verdict = SP_VERDICT_UNUSABLE;
		return;
	}
	if (catalog->uploads_names && (symbols = image_symbols(catalog, image)))
		tables[SP_TABLE_SYMBOLS] = upload_symbols(&catalog->uploader, symbols,
							  embedded && catalog->parsers.demangles);
	if (catalog->uploads_lines && origin_is_intact(&image->origin))
		tables[SP_TABLE_LINES] =
			parse_and_upload(catalog, image, PARSE_LINES, SP_TABLE_LINES);
}

static void image_free(struct image *image)
{
	origin_close(&image->origin);
	buffer_free(&image->identity);
	buffer_free(&image->symbols);
	free(image);
}

/* False if the file is neither embedded nor readable. */
static bool identify(struct catalog *catalog, const struct sp_object_description *description,
		     struct image *image)
{
	image->embedded = embedded_find_by_head(catalog->embedded, description);
	if (!image->embedded || catalog->keeps_files)
		explain(catalog, origin_open(&image->origin, &catalog->folder, description));
	if (image->embedded) {
		buffer_append(&image->identity, image->embedded->identity,
			      image->embedded->identity_size);
	} else if (image->origin.file.name) {
		explain(catalog, parsers_read(&catalog->parsers, &image->origin.file,
					      PARSE_IDENTITY, &image->identity));
		image->embedded = embedded_find(catalog->embedded, &image->identity);
	}
	return image->identity.length;
}

/* A stripped copy shares its build ID with the whole file, but not its symbols; and one user's file
 * must not name another's frames. */
static bool same_image(const struct image *left, const struct image *right)
{
	if (left->embedded || right->embedded)
		return left->embedded == right->embedded;
	return left->size == right->size && left->origin.file.owner == right->origin.file.owner &&
	       left->identity.length == right->identity.length &&
	       !memcmp(left->identity.bytes, right->identity.bytes, left->identity.length);
}

static struct image *find_image(struct catalog *catalog,
				const struct sp_object_description *description)
{
	struct image *image = must_alloc(sizeof(*image)), *known = NULL;

	image->size = description->size;
	if (identify(catalog, description, image)) {
		for (known = catalog->images; known && !same_image(known, image);)
			known = known->next;
		if (!known) {
			upload_tables(catalog, image);
			image->next = catalog->images;
			catalog->images = image;
			return image;
		}
	}
	image_free(image);
	return known;
}

static bool make_room_for_perf_map(struct catalog *catalog, const char *path, size_t growth)
{
	if (catalog->perf_map_bytes + growth < SP_PERF_MAP_LIMIT) {
		catalog->perf_map_bytes += growth;
		return true;
	}
	if (!catalog->perf_maps_overflowed)
		warn_of_missing(catalog, "names",
				error_advise(error_new("'%s' takes the perf maps past %u MB", path,
						       SP_PERF_MAP_LIMIT >> 20),
					     "have the program write a smaller one"));
	catalog->perf_maps_overflowed = true;
	return false;
}

/* Whether it has grown. Most processes have none, and that is no error. */
static bool read_perf_map(struct catalog *catalog, struct catalog_entry *entry)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	double start = seconds_now();

	error_free(object_folder_read_object(&catalog->folder, entry->number, &contents));

	bool has_grown = contents.length > entry->perf_map_size &&
			 make_room_for_perf_map(catalog, entry->path,
						contents.length - entry->perf_map_size);

	if (has_grown) {
		perf_map_append(entry->perf_map, contents.bytes + entry->perf_map_size,
				contents.length - entry->perf_map_size);
		entry->perf_map_size = contents.length;
	}
	if (contents.length > SMALL_PERF_MAP || (!contents.length && ++entry->misses > MOST_MISSES))
		entry->reread_at = start + (seconds_now() - start) * REREAD_PAUSE_FACTOR;
	return has_grown;
}

const struct perf_map_symbol *catalog_find_generated(struct catalog *catalog,
						     struct catalog_entry *entry, uint64_t address)
{
	const struct perf_map_symbol *symbol = perf_map_find(entry->perf_map, address);

	if (symbol || catalog->is_settled || seconds_now() < entry->reread_at ||
	    !read_perf_map(catalog, entry))
		return symbol;
	return perf_map_find(entry->perf_map, address);
}

static void bind_object(struct catalog *catalog, uint32_t number, struct sp_object_binding binding)
{
	binding.object = number;
	link_send(catalog->folder.link, SP_COMMAND_BIND_OBJECT, &binding, sizeof(binding));
}

/* Names are sent again only if the map has grown by more than `growth` bytes. */
static void bind_generated_code(struct catalog *catalog, struct catalog_entry *entry, size_t growth)
{
	struct sp_object_binding binding = { 0 };

	read_perf_map(catalog, entry);
	if (catalog->uploads_names && entry->perf_map_size > entry->uploaded_size + growth) {
		AUTO_FREE struct sp_symbol_table *table =
			perf_map_symbol_table(entry->perf_map, &binding.windows);

		binding.tables[SP_TABLE_SYMBOLS] = upload_symbols(&catalog->uploader, table, false);
		entry->uploaded_size = entry->perf_map_size;
	}
	bind_object(catalog, entry->number, binding);
}

void catalog_renew_names(struct catalog *catalog, uint32_t number)
{
	struct catalog_entry *entry = catalog_find(catalog, number);

	if (entry && entry->perf_map && !catalog->is_settled && seconds_now() >= entry->reread_at)
		bind_generated_code(
			catalog, entry,
			entry->uploaded_size > SMALL_PERF_MAP ? entry->uploaded_size / 16 : 0);
}

static void add_object(struct catalog *catalog, const struct sp_object_description *description)
{
	struct catalog_entry *entry = must_alloc(sizeof(*entry));
	const struct sp_object_binding unusable = { .verdict = SP_VERDICT_UNUSABLE };

	catalog->entries[description->number] = entry;
	entry->number = description->number;
	entry->path = must_strdup(description->path);
	if (description->kind == SP_OBJECT_GENERATED) {
		entry->perf_map = perf_map_new();
		bind_generated_code(catalog, entry, 0);
		return;
	}
	if (description->head_size && memcmp(description->head, ELFMAG, SELFMAG) != 0) {
		bind_object(catalog, entry->number,
			    (struct sp_object_binding){ .verdict = SP_VERDICT_NOT_ELF });
		return;
	}
	entry->image = find_image(catalog, description);
	if (entry->image)
		entry->image->users++;
	bind_object(catalog, entry->number, entry->image ? entry->image->binding : unusable);
	if (catalog->options->verbosity > 1 && entry->image)
		fprintf(stderr, "staprun: %s: %s\n", entry->path,
			entry->image->embedded ? "embedded tables"
			: entry->image->binding.verdict == SP_VERDICT_LOADED
				? "tables loaded on demand"
				: "no tables");
}

static bool is_sound(const struct catalog *catalog, const struct sp_object_description *description)
{
	return description->number < SP_MAX_OBJECTS && !catalog->entries[description->number] &&
	       description->head_size <= SP_OBJECT_HEAD_SIZE &&
	       memchr(description->path, '\0', sizeof(description->path));
}

void catalog_update(struct catalog *catalog)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	const struct sp_object_description *descriptions;

	/*
	 * This fails only if the module could not start or has gone, which is reported elsewhere.
	 */
	explain(catalog, object_folder_read(&catalog->folder, SP_NEW_OBJECTS_FILE, &contents));
	descriptions = (const struct sp_object_description *)contents.bytes;
	for (size_t i = 0; i < contents.length / sizeof(*descriptions); i++)
		if (is_sound(catalog, &descriptions[i]))
			add_object(catalog, &descriptions[i]);
}

void catalog_settle(struct catalog *catalog)
{
	for (size_t i = 0; i < SP_MAX_OBJECTS; i++)
		if (catalog->entries[i] && catalog->entries[i]->perf_map)
			bind_generated_code(catalog, catalog->entries[i], 0);
	catalog_update(catalog);
	catalog->is_settled = true;
}

struct catalog_entry *catalog_find(struct catalog *catalog, uint32_t number)
{
	if (number < SP_FIRST_OBJECT || number >= SP_MAX_OBJECTS)
		return NULL;
	/* A frame can arrive before the news of its object. */
	if (!catalog->entries[number] && !catalog->is_settled)
		catalog_update(catalog);
	return catalog->entries[number];
}

static void drop_entry(struct catalog *catalog, uint32_t number)
{
	struct catalog_entry *entry = take_pointer(catalog->entries[number]);
	struct image **link = &catalog->images;

	if (!entry)
		return;
	if (entry->image && !--entry->image->users) {
		while (*link != entry->image)
			link = &(*link)->next;
		*link = entry->image->next;
		image_free(entry->image);
	}
	catalog->perf_map_bytes -= entry->perf_map_size;
	perf_map_free(entry->perf_map);
	free(entry->path);
	free(entry);
}

/* The module frees a table with its last object, which is when its image goes here. */
void catalog_release(struct catalog *catalog, uint32_t number)
{
	if (number >= SP_MAX_OBJECTS || catalog->is_settled)
		return;
	drop_entry(catalog, number);
	link_send(catalog->folder.link, SP_COMMAND_RELEASE_OBJECT, &number, sizeof(number));
}

void catalog_free(struct catalog *catalog)
{
	for (uint32_t i = 0; i < SP_MAX_OBJECTS; i++)
		drop_entry(catalog, i);
	parsers_stop(&catalog->parsers);
	embedded_free(catalog->embedded);
}
