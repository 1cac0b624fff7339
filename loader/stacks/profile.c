// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns array entries into stacks of named frames. Whether an array is keyed by backtraces is known
 * only at run time, so the module sends every candidate, and the first that qualifies is written.
 */
#include "loader/stacks/profile.h"

#include <string.h>

#include "lib/profile/profile.h"
#include "lib/util/cleanup.h"
#include "loader/stacks/names.h"

/* An entry's keys are stacked in this order, whatever their order in the array. */
enum layer {
	LAYER_KEYS,
	LAYER_USER,
	LAYER_KERNEL,
	LAYERS
};

typedef VECTOR(uint32_t) frame_list;

struct slot {
	char *name, *object;
	enum frame_kind kind;
	size_t array; /* the number of the array in whose profile it is `frame` */
	uint32_t frame;
};

struct array {
	struct profile *profile;
	bool has_stacks;
	size_t negative_count;
};

struct profile_export {
	struct catalog *catalog;
	struct profile_files *files;
	VECTOR(struct array) arrays;
	bool is_done;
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
	const char *object = described->names + strlen(described->names) + 1;
	struct sp_named_frame named = { .kind = SP_KIND_KERNEL };
	AUTO_BUFFER struct buffer name = { 0 };

	if (object == end)
		return false;
	if (described->is_kernel && *described->names)
		named = (struct sp_named_frame){ SP_KIND_KERNEL, .function = described->names,
						 .object = object };
	else if (!described->is_kernel)
		named = name_user_frame(export->catalog, &described->frame);
	append_frame(&name, &named, SP_STYLE_PROFILE);
	free(slot->name);
	free(slot->object);
	*slot = (struct slot){ must_strdup(buffer_text(&name)),
			       must_strdup(named.object ? named.object : ""),
			       .kind = described->is_kernel ? FRAME_KERNEL : FRAME_USER };
	return true;
}

static bool take_frames(struct profile_export *export, const struct sp_record *record)
{
	const sp_u16 *numbers = (const void *)record->payload;

	for (size_t i = 0; i < record->size / sizeof(*numbers); i++) {
		if (numbers[i] >= SP_PROFILE_SLOTS || !export->slots[numbers[i]].name)
			return false;

		struct slot *slot = &export->slots[numbers[i]];

		if (slot->array != export->arrays.count)
			slot->frame = profile_frame(current(export)->profile, slot->kind,
						    slot->name, slot->object);
		slot->array = export->arrays.count;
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

		line = name ? name + strlen(" : ") : line + (*line == ' ');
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
	if (strchr(text, '\n') && strstr(text, "+0x"))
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
			    (struct weight){ entry->value, entry->count });
	stack->count = 0;
	return true;
}

static bool take_text_record(struct profile_export *export, const struct sp_record *record)
{
	AUTO_FREE char *text = must_printf("%.*s", (int)record->size, record->payload);

	if (record->type == SP_RECORD_PROFILE_ARRAY)
		array_push(&export->arrays, { .profile = profile_new(text) });
	else if (record->type == SP_RECORD_PROFILE_STACK)
		end_stack(export, text);
	else if (record->type == SP_RECORD_PROFILE_TEXT)
		take_text(export, text);
	else
		return false;
	return true;
}

bool profile_export_record(struct profile_export *export, const struct sp_record *record)
{
	if (!export)
		return record->type >= SP_RECORD_PROFILE_ARRAY &&
		       record->type <= SP_RECORD_PROFILE_DONE;
	if (!export->arrays.count && record->type != SP_RECORD_PROFILE_ARRAY)
		return false;
	switch (record->type) {
	case SP_RECORD_PROFILE_SLOT:
		return take_slot(export, record);
	case SP_RECORD_PROFILE_FRAMES:
		return take_frames(export, record);
	case SP_RECORD_PROFILE_VALUE:
		return take_value(export, record);
	case SP_RECORD_PROFILE_DONE:
		export->is_done = true;
		return true;
	default:
		return take_text_record(export, record);
	}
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
	if (chosen)
		return chosen;
	if (fallback)
		warn(export,
		     error_advise(error_new("no key of '%s' is a backtrace, so its profile is flat",
					    fallback->profile->name),
				  "use a backtrace as a key of its own, not joined to other text"));
	else
		warn(export,
		     error_advise(
			     error_new("no stacks were recorded for the profile"),
			     "check that the probes fire, and that no timer deletes the array"));
	return fallback ?: export->arrays.items;
}

static struct error *write_profile(struct profile_export *export)
{
	if (!export->is_done)
		return error_new("no profile was written, since the script did not reach its end");

	const struct array *array = choose_array(export);

	if (array->negative_count)
		warn(export,
		     error_new("the profile leaves out %zu entries of '%s' with negative values",
			       array->negative_count, array->profile->name));
	return profile_files_write(export->files, array->profile);
}

static void export_free(struct profile_export *export)
{
	vector_each(array, &export->arrays)
		profile_free(array->profile);
	for (size_t i = 0; i < SP_PROFILE_SLOTS; i++) {
		free(export->slots[i].name);
		free(export->slots[i].object);
	}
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
	export->files = files;
	return export;
}

struct error *profile_export_close(struct profile_export *export)
{
	if (!export)
		return NULL;

	struct error *error = write_profile(export);

	export_free(export);
	return error;
}
