// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns array entries into stacks of named frames. Whether an array is keyed by backtraces is known
 * only at run time, so the module sends every candidate, and the first that qualifies is written.
 */
#include "loader/stacks/profile.h"

#include <string.h>
#include <unistd.h>

#include "lib/profile/profile.h"
#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/text.h"
#include "loader/module/recording.h"
#include "loader/stacks/names.h"
#include "loader/stacks/script_frames.h"

/* An entry's keys are stacked in this order, whatever their order in the array. */
enum layer {
	LAYER_KEYS,
	LAYER_USER,
	LAYER_KERNEL,
	LAYERS
};

typedef VECTOR(uint32_t) frame_list;

struct slot {
	struct sp_profile_slot *described; /* or NULL */
	bool is_script;			   /* then `frame` is all that it has */
	size_t array; /* the serial number of the array in whose profile it is `frame` */
	uint32_t frame;
};

struct array {
	struct profile *profile;
	bool has_stacks;
	size_t negative_count;
};

struct profile_export {
	struct catalog *catalog;
	struct recording *recording;
	VECTOR(struct array) arrays;
	size_t array_serial; /* of the last of those */
	bool is_done, has_had_entries;
	frame_list key;		   /* innermost first */
	frame_list layers[LAYERS]; /* outermost first */
	struct slot slots[SP_PROFILE_SLOTS];
};

static struct array *current(const struct profile_export *export)
{
	return &export->arrays.items[export->arrays.count - 1];
}

static bool take_slot(struct profile_export *export, const struct sp_record *record)
{
	const struct sp_profile_slot *described = (const void *)record->payload;
	const char *end = record->payload + record->size;

	if (record->size < sizeof(*described) + 2 || described->slot >= SP_PROFILE_SLOTS || end[-1])
		return false;

	struct slot *slot = &export->slots[described->slot];

	if (described->names + strlen(described->names) + 1 == end)
		return false;
	free(slot->described);
	*slot = (struct slot){ .described =
				       memcpy(must_alloc(record->size), described, record->size) };
	return true;
}

/* The module describes script frames anew for each array. */
static bool take_script_slot(struct profile_export *export, const struct sp_record *record)
{
	const struct sp_script_frame_record *described = (const void *)record->payload;
	struct sp_named_frame named;

	if (!name_script_frame(record, &named) || described->slot >= SP_PROFILE_SLOTS)
		return false;
	free(export->slots[described->slot].described);
	export->slots[described->slot] =
		(struct slot){ .is_script = true,
			       .array = export->array_serial,
			       .frame = profile_script_frame(current(export)->profile, &named) };
	return true;
}

static bool is_described(const struct profile_export *export, size_t number)
{
	const struct slot *slot = number < SP_PROFILE_SLOTS ? &export->slots[number] : NULL;

	return slot && (slot->is_script ? slot->array == export->array_serial : !!slot->described);
}

static enum frame_kind kind_of_code(const struct catalog_entry *entry)
{
	return entry && entry->image && entry->image->binding.tables[SP_TABLE_INTERPRETER]
		       ? FRAME_INTERPRETER
		       : FRAME_USER;
}

static bool wants_lines(const struct profile_export *export)
{
	return profile_files_want_lines(&export->recording->files);
}

static uint32_t kernel_frame(struct profile_export *export, const struct sp_profile_slot *described)
{
	const struct sp_user_frame *frame = &described->frame;
	struct profile *profile = current(export)->profile;
	struct sp_named_frame named = { .kind = SP_KIND_KERNEL };
	AUTO_BUFFER struct buffer name = { 0 };
	const char *build_id = NULL;

	if (*described->names) {
		named.function = described->names;
		named.object = described->names + strlen(described->names) + 1;
	}
	append_frame(&name, &named, SP_STYLE_PROFILE);
	if (!named.object || !wants_lines(export))
		return profile_frame(profile, FRAME_KERNEL, name.bytes, named.object);
	if (!strcmp(named.object, "kernel"))
		build_id = module_file_info(export->recording->module, "kernel_build_id", NULL);
	return profile_frame_at(
		profile, FRAME_KERNEL, name.bytes, named.object, build_id,
		sp_frame_lookup_address(frame->address, frame->flags & SP_PRINTED_EXACT));
}

/* The identity of a file without a build ID is its digest, which the file cannot contain. */
static bool has_build_id(const struct image *image)
{
	char head[SP_OBJECT_HEAD_SIZE];
	ssize_t size;

	if (image->identity.length != sizeof(struct cache_key))
		return true;
	size = mapped_file_is_intact(&image->mapped)
		       ? pread(image->mapped.file.fd, head, sizeof(head), 0)
		       : 0;
	return size > 0 && memmem(head, size, image->identity.bytes, image->identity.length);
}

/* The frame of the instruction at `offset` in the file, with its source lines. */
static uint32_t located_frame(struct profile_export *export, const char *name,
			      const struct catalog_entry *entry, uint64_t offset)
{
	struct profile *profile = current(export)->profile;
	const struct buffer *identity = &entry->image->identity;
	const size_t id_size = has_build_id(entry->image) ? identity->length : 0;
	const size_t known = profile->frames.count;
	AUTO_BUFFER struct buffer build_id = { 0 };
	struct source_line lines[MAX_INLINED];
	uint32_t frame;
	size_t count;

	for (size_t i = 0; i < id_size; i++)
		buffer_printf(&build_id, "%02x", (unsigned char)identity->bytes[i]);
	frame = profile_frame_at(profile, kind_of_code(entry), name, entry->path, build_id.bytes,
				 offset);
	if (frame < known)
		return frame;
	count = image_source_lines(&export->catalog->reader, entry->image, offset, lines);
	for (size_t i = 0; i < count; i++)
		profile_add_line(profile, frame, i + 1 < count ? lines[i].function : name,
				 lines[i].file, lines[i].line);
	return frame;
}

static uint32_t user_frame(struct profile_export *export, const struct sp_user_frame *frame)
{
	const struct sp_named_frame named = name_user_frame(export->catalog, frame);
	const struct catalog_entry *entry = catalog_find(export->catalog, frame->object);
	AUTO_BUFFER struct buffer name = { 0 };

	append_frame(&name, &named, SP_STYLE_PROFILE);
	if (named.kind != SP_KIND_NATIVE || !entry->image || !wants_lines(export))
		return profile_frame(current(export)->profile, kind_of_code(entry), name.bytes,
				     named.object);
	return located_frame(export, name.bytes, entry,
			     sp_frame_lookup_address(frame->offset, named.is_exact));
}

static bool take_frames(struct profile_export *export, const struct sp_record *record)
{
	const sp_u16 *numbers = (const void *)record->payload;

	for (size_t i = 0; i < record->size / sizeof(*numbers); i++) {
		if (!is_described(export, numbers[i]))
			return false;

		struct slot *slot = &export->slots[numbers[i]];

		/* Named anew for each array, as its object's number may have passed to another. */
		if (slot->array != export->array_serial)
			slot->frame = slot->described->is_kernel
					      ? kernel_frame(export, slot->described)
					      : user_frame(export, &slot->described->frame);
		slot->array = export->array_serial;
		array_push(&export->key, slot->frame);
	}
	return true;
}

static void push_frame(struct profile_export *export, frame_list *list, enum frame_kind kind,
		       const char *name)
{
	array_push(list, profile_frame(current(export)->profile, kind, name, NULL));
}

static void end_stack(struct profile_export *export, const char *cut_reason)
{
	frame_list *key = &export->key;
	struct array *array = current(export);
	bool is_kernel =
		key->count &&
		array->profile->frames.items[key->items[key->count - 1]]->kind == FRAME_KERNEL;
	frame_list *layer = &export->layers[is_kernel ? LAYER_KERNEL : LAYER_USER];

	if (*cut_reason) {
		AUTO_FREE char *marker = must_printf("[truncated: %s]", cut_reason);

		push_frame(export, layer, FRAME_TRUNCATED, marker);
	}
	while (key->count)
		array_push(layer, key->items[--key->count]);
	array->has_stacks = true;
}

/* The sprint_ functions give a line a frame: "name+0xOFFSET...", perhaps after an address. */
static void take_formatted_stack(struct profile_export *export, char *text)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		char *name = *line == ' ' ? strstr(line, " : ") : NULL;
		char *offset = strstr(line, "+0x");
		enum frame_kind kind = strstr(line, " [kernel]") ? FRAME_KERNEL : FRAME_USER;
		struct sp_named_frame script;

		line = name ? name + strlen(" : ") : line + (*line == ' ');
		if (parse_script_frame(line, &script)) {
			array_push(&export->key,
				   profile_script_frame(current(export)->profile, &script));
			continue;
		}
		if (offset)
			*offset = '\0';
		else if (strstr(line, "[truncated: ") == line)
			kind = FRAME_TRUNCATED;
		if (*line)
			push_frame(export, &export->key, kind, line);
	}
	end_stack(export, "");
}

static void take_text(struct profile_export *export, char *text)
{
	if (strchr(text, '\n') && (strstr(text, "+0x") || starts_with(text, FIRST_NUMBERED_FRAME)))
		take_formatted_stack(export, text);
	else if (*text)
		push_frame(export, &export->layers[LAYER_KEYS], FRAME_KEY, text);
}

static bool take_value(struct profile_export *export, const struct sp_record *record)
{
	const struct sp_profile_value *entry = (const void *)record->payload;
	struct array *array = current(export);
	frame_list *stack = &export->layers[0];

	if (record->size < sizeof(*entry))
		return false;
	for (frame_list *layer = stack + 1; layer < export->layers + LAYERS; layer++) {
		vector_each(frame, layer)
			array_push(stack, *frame);
		layer->count = 0;
	}
	if (entry->value < 0)
		array->negative_count++;
	else
		profile_add(array->profile, stack->items, stack->count,
			    (struct weight){ entry->value, entry->count, 0 });
	stack->count = 0;
	return true;
}

static void start_array(struct profile_export *export, const char *name)
{
	array_push(&export->arrays, { .profile = profile_new(name) });
	export->array_serial++;
}

static bool take_text_record(struct profile_export *export, const struct sp_record *record)
{
	AUTO_FREE char *text = must_printf("%.*s", (int)record->size, record->payload);

	if (record->type == SP_RECORD_PROFILE_ARRAY)
		start_array(export, text);
	else if (record->type == SP_RECORD_PROFILE_STACK)
		end_stack(export, text);
	else if (record->type == SP_RECORD_PROFILE_TEXT)
		take_text(export, text);
	else
		return false;
	return true;
}

static void warn(const struct profile_export *export, struct error *warning)
{
	if (export->catalog->reader.options->no_warnings)
		error_free(warning);
	else
		error_warn(warning);
}

static bool is_empty(const struct array *array)
{
	return array->profile->nodes.count == 1;
}

/* An array that an end probe deletes from is sent both before and after the end probes. */
static bool is_outdated(const struct profile_export *export, const struct array *array)
{
	vector_each(other, &export->arrays)
		if (other > array && !is_empty(other) &&
		    !strcmp(other->profile->name, array->profile->name))
			return true;
	return false;
}

static void warn_of_second_array(const struct profile_export *export, const struct array *chosen,
				 const struct array *other)
{
	struct error *warning = error_new("the profile shows '%s', although '%s' holds stacks too",
					  chosen->profile->name, other->profile->name);

	warn(export, error_advise(warning, "choose one with --profile-array=NAME"));
}

static const struct array *choose_array(const struct profile_export *export)
{
	const struct array *chosen = NULL, *fallback = NULL;

	vector_each(array, &export->arrays) {
		if (is_empty(array) || is_outdated(export, array))
			continue;
		if (!array->has_stacks)
			fallback = fallback ?: array;
		else if (chosen)
			warn_of_second_array(export, chosen, array);
		else
			chosen = array;
	}
	return chosen ?: fallback ?: export->arrays.items;
}

static void warn_of_no_stacks(const struct profile_export *export)
{
	warn(export,
	     error_advise(error_new("no stacks were recorded for the profile"),
			  "check that the probes fire, and that no timer deletes the array"));
}

static struct error *write_profile(struct profile_export *export)
{
	const struct array *array = choose_array(export);

	if (!is_empty(array) && !array->has_stacks && !export->has_had_entries)
		warn(export,
		     error_advise(error_new("no key of '%s' is a backtrace, so its profile is flat",
					    array->profile->name),
				  "use a backtrace as a key of its own, not joined to other text"));
	export->has_had_entries |= !is_empty(array);
	if (array->negative_count)
		warn(export,
		     error_new("the profile leaves out %zu entries of '%s' with negative values",
			       array->negative_count, array->profile->name));
	return recording_write(export->recording, array->profile);
}

static void drop_arrays(struct profile_export *export)
{
	vector_each(array, &export->arrays)
		profile_free(array->profile);
	export->arrays.count = 0;
}

static void take_done(struct profile_export *export)
{
	struct recording *recording = export->recording;

	if (!recording->is_awaited) {
		export->is_done = true;
		return;
	}

	struct error *error = write_profile(export);

	error_free(recording->failure);
	recording->failure = error;
	drop_arrays(export);
}

bool profile_export_record(struct profile_export *export, const struct sp_record *record)
{
	if (!export)
		return record->type >= SP_RECORD_PROFILE_ARRAY &&
		       record->type <= SP_RECORD_PROFILE_SCRIPT_SLOT;
	if (!export->arrays.count && record->type != SP_RECORD_PROFILE_ARRAY)
		return false;
	switch (record->type) {
	case SP_RECORD_PROFILE_SLOT:
		return take_slot(export, record);
	case SP_RECORD_PROFILE_SCRIPT_SLOT:
		return take_script_slot(export, record);
	case SP_RECORD_PROFILE_FRAMES:
		return take_frames(export, record);
	case SP_RECORD_PROFILE_VALUE:
		return take_value(export, record);
	case SP_RECORD_PROFILE_DONE:
		take_done(export);
		return true;
	default:
		return take_text_record(export, record);
	}
}

static void export_free(struct profile_export *export)
{
	drop_arrays(export);
	for (size_t i = 0; i < SP_PROFILE_SLOTS; i++)
		free(export->slots[i].described);
	for (size_t i = 0; i < LAYERS; i++)
		free(export->layers[i].items);
	free(export->key.items);
	free(export->arrays.items);
	free(export);
}

struct profile_export *profile_export_open(struct catalog *catalog, struct profile_files *files)
{
	struct profile_export *export = must_alloc(sizeof(*export));

	export->catalog = catalog;
	export->recording = recording_of(files);
	return export;
}

struct error *profile_export_close(struct profile_export *export)
{
	if (!export)
		return NULL;

	struct error *error =
		export->is_done
			? write_profile(export)
			: error_new(
				  "no profile was written, since the script did not reach its end");

	if (export->is_done && !export->has_had_entries)
		warn_of_no_stacks(export);
	export_free(export);
	return error;
}
