// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Tables are compiled in parallel and in the background, so that a large file delays neither the
 * output nor the processes that wait for other files.
 */
#include "loader/stacks/catalog.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "loader/stacks/channel.h"
#include "loader/stacks/generated_code.h"

#define HEARTBEAT_SECONDS 0.5

struct load {
	struct work work;
	struct load *next; /* in the backlog */
	struct image_reader *reader;
	struct image *image;
	struct sp_object_description description;
};

static void run_load(struct work *work)
{
	struct load *load = (struct load *)work;

	image_load(load->reader, load->image);
}

/* Takes `image`. Gives it, an equal one that came before, or NULL if its file is unreadable. */
static struct image *adopt_image(struct catalog *catalog, struct image *image)
{
	struct image *known = image->identity.length ? catalog->images : NULL;

	while (known && !image_equals(known, image))
		known = known->next;
	if (known || !image->identity.length) {
		image_free(image);
		return known;
	}
	image_upload(&catalog->reader, image, &catalog->uploader);
	image->next = catalog->images;
	catalog->images = image;
	return image;
}

static void finish_load(struct catalog *catalog, struct load *load)
{
	const struct sp_object_binding unusable = { .verdict = SP_VERDICT_UNUSABLE };
	struct catalog_entry *entry = catalog->entries[load->description.number];
	const uint64_t uploaded = catalog->uploader.bytes;
	struct image *image = adopt_image(catalog, load->image);

	if (catalog->has_preloaded && !load->description.owner &&
	    catalog->uploader.bytes > uploaded)
		recent_files_add(&catalog->recent, entry->path, catalog->uploader.bytes - uploaded);
	free(load);
	entry->image = image;
	entry->is_loading = false;
	upload_binding(&catalog->uploader, entry->number, image ? image->binding : unusable);
	if (!image)
		return;
	image->users++;
	if (catalog->reader.options->verbosity > 1)
		fprintf(stderr, "staprun: %s: %s\n", entry->path,
			image->embedded				      ? "embedded tables"
			: image->binding.verdict == SP_VERDICT_LOADED ? "tables loaded on demand"
								      : "no tables");
}

/* A file is opened, and perhaps copied, only when a thread is free to read it. */
static void start_loads(struct catalog *catalog)
{
	while (catalog->backlog && !work_queue_is_full(catalog->loads)) {
		struct load *load = catalog->backlog;

		catalog->backlog = load->next;
		load->image = image_open(&catalog->reader, &catalog->directory, &load->description);
		if (image_needs_parser(load->image)) {
			work_queue_submit(catalog->loads, &load->work);
		} else {
			run_load(&load->work);
			finish_load(catalog, load);
		}
	}
}

void catalog_poll(struct catalog *catalog)
{
	work_queue_clear_event(catalog->loads);
	for (struct work *work; (work = work_queue_take(catalog->loads));) {
		finish_load(catalog, (struct load *)work);
		start_loads(catalog);
	}
	if (!work_queue_is_empty(catalog->loads) &&
	    seconds_now() - catalog->heartbeat_at > HEARTBEAT_SECONDS) {
		catalog->heartbeat_at = seconds_now();
		upload_heartbeat(&catalog->uploader);
	}
}

/* Keeps sending meanwhile, since processes may be waiting for tables that are still buffered. */
static void wait_for_progress(struct catalog *catalog)
{
	struct transport *transport = catalog->uploader.transport;
	struct pollfd watched[] = { { work_queue_fd(catalog->loads), POLLIN, 0 },
				    transport_poll_request(transport) };

	watched[1].events &= POLLOUT;
	if (poll(watched, watched[1].events ? 2 : 1, -1) > 0 && watched[1].revents)
		transport_exchange(transport);
	catalog_poll(catalog);
}

void catalog_wait(struct catalog *catalog)
{
	while (!work_queue_is_empty(catalog->loads))
		wait_for_progress(catalog);
}

static void add_to_backlog(struct catalog *catalog, const struct sp_object_description *description)
{
	struct load *load = must_alloc(sizeof(*load));

	*load = (struct load){ .work.run = run_load,
			       .reader = &catalog->reader,
			       .description = *description };
	if (catalog->backlog)
		catalog->backlog_tail->next = load;
	else
		catalog->backlog = load;
	catalog->backlog_tail = load;
}

static void add_object(struct catalog *catalog, const struct sp_object_description *description)
{
	struct catalog_entry *entry = must_alloc(sizeof(*entry));

	catalog->entries[description->number] = entry;
	entry->number = description->number;
	entry->path = must_strdup(description->path);
	if (description->kind == SP_OBJECT_GENERATED) {
		entry->perf_map = perf_map_new();
		generated_code_bind(catalog, entry);
	} else if (description->head_size && memcmp(description->head, ELFMAG, SELFMAG) != 0) {
		upload_binding(&catalog->uploader, entry->number,
			       (struct sp_object_binding){ .verdict = SP_VERDICT_NOT_ELF });
	} else {
		entry->is_loading = true;
		add_to_backlog(catalog, description);
	}
}

static bool is_valid(const struct catalog *catalog, const struct sp_object_description *description)
{
	return description->number < SP_MAX_OBJECTS && !catalog->entries[description->number] &&
	       description->head_size <= SP_OBJECT_HEAD_SIZE &&
	       memchr(description->path, '\0', sizeof(description->path));
}

void catalog_update(struct catalog *catalog)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	const struct sp_object_description *descriptions;

	if (catalog->is_final)
		return;
	/* This fails only if the module has not started or is gone, which is reported elsewhere. */
	explain_if_verbose(catalog->reader.options,
			   object_dir_read(&catalog->directory, SP_NEW_OBJECTS_FILE, &contents));
	descriptions = (const struct sp_object_description *)contents.bytes;
	for (size_t i = 0; i < contents.length / sizeof(*descriptions); i++)
		if (is_valid(catalog, &descriptions[i]))
			add_object(catalog, &descriptions[i]);
	start_loads(catalog);
}

void catalog_finalize(struct catalog *catalog)
{
	for (size_t i = 0; i < SP_MAX_OBJECTS; i++)
		if (catalog->entries[i] && catalog->entries[i]->perf_map)
			generated_code_bind(catalog, catalog->entries[i]);
	catalog_update(catalog);
	catalog_wait(catalog);
	catalog->is_final = true;
}

struct catalog_entry *catalog_find(struct catalog *catalog, uint32_t number)
{
	if (number < SP_FIRST_OBJECT || number >= SP_MAX_OBJECTS)
		return NULL;
	/* A frame can arrive before its object is announced. */
	if (!catalog->entries[number])
		catalog_update(catalog);
	while (catalog->entries[number] && catalog->entries[number]->is_loading) {
		catalog_update(catalog);
		wait_for_progress(catalog);
	}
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

/* The module frees a table with its last object, so the image is dropped at the same point. */
void catalog_release(struct catalog *catalog, uint32_t number)
{
	if (number >= SP_MAX_OBJECTS || catalog->is_final ||
	    (catalog->entries[number] && catalog->entries[number]->is_loading))
		return;
	drop_entry(catalog, number);
	transport_send(catalog->uploader.transport, SP_COMMAND_RELEASE_OBJECT, &number,
		       sizeof(number));
}

/* Loads are left only if the run ended abnormally. */
static void abandon_loads(struct catalog *catalog)
{
	while (catalog->backlog) {
		struct load *load = catalog->backlog;

		catalog->backlog = load->next;
		free(load);
	}
	while (catalog->loads && !work_queue_is_empty(catalog->loads)) {
		struct load *load = (struct load *)work_queue_take(catalog->loads);

		if (load) {
			image_free(load->image);
			free(load);
		} else {
			poll(&(struct pollfd){ work_queue_fd(catalog->loads), POLLIN, 0 }, 1, -1);
			work_queue_clear_event(catalog->loads);
		}
	}
}

void catalog_free(struct catalog *catalog)
{
	abandon_loads(catalog);
	for (uint32_t i = 0; i < SP_MAX_OBJECTS; i++)
		drop_entry(catalog, i);
	parsers_stop(&catalog->reader.parsers);
	work_queue_close(catalog->loads);
	recent_files_close(&catalog->recent);
	free(catalog->demangled_name);
	embedded_free(catalog->reader.embedded);
}
