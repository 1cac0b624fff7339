// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges stacks by the names of their frames. */
#include "lib/profile/profile.h"

#include <libiberty/hashtab.h>
#include <string.h>

#include "formats/utf8.h"
#include "lib/util/cleanup.h"

struct edge {
	uint64_t parent_and_frame;
	uint32_t child;
};

const char *const frame_kind_names[FRAME_KINDS] = {
	[FRAME_USER] = "user",	   [FRAME_KERNEL] = "kernel",
	[FRAME_KEY] = "key",	   [FRAME_TRUNCATED] = "truncated",
	[FRAME_SCRIPT] = "script", [FRAME_INTERPRETER] = "interpreter",
};

/* The length of the character at `text` if XML and protocol buffers both allow it, else 0. */
static size_t printable_length(const unsigned char *text)
{
	sp_u32 code, length = sp_decode_utf8(text, strnlen((const char *)text, 4), &code);

	if (!length)
		return *text >= ' ' && *text <= '~';
	return code < 0xa0 || (code | 1) == 0xffff ? 0 : length;
}

static char *printable_copy(const char *text)
{
	char *copy = must_strdup(text ? text : "");

	for (char *next = copy; *next;) {
		size_t length = printable_length((unsigned char *)next);

		if (length)
			next += length;
		else
			*next++ = '?';
	}
	return copy;
}

static hashval_t hash_frame(const void *item)
{
	const struct profile_frame *frame = item;

	return iterative_hash_object(frame->address, htab_hash_string(frame->name));
}

static int compare_frames(const void *left, const void *right)
{
	const struct profile_frame *a = left, *b = right;
	int order = strcmp(a->name, b->name) ?: three_way(a->kind, b->kind);

	if (order || !a->build_id || !b->build_id)
		return order ?: three_way(!b->build_id, !a->build_id);
	order = strcmp(a->object, b->object) ?: strcmp(a->build_id, b->build_id);
	return order ?: three_way(a->address, b->address);
}

static int equal_frames(const void *left, const void *right)
{
	return !compare_frames(left, right);
}

static void free_frame(void *item)
{
	struct profile_frame *frame = item;

	vector_each(line, &frame->lines) {
		free(line->function);
		free(line->file);
	}
	free(frame->lines.items);
	free(frame->build_id);
	free(frame->name);
	free(frame->object);
	free(frame);
}

static hashval_t hash_edge(const void *edge)
{
	return iterative_hash_object(((const struct edge *)edge)->parent_and_frame, 0);
}

static int equal_edges(const void *left, const void *right)
{
	return ((const struct edge *)left)->parent_and_frame ==
	       ((const struct edge *)right)->parent_and_frame;
}

struct profile *profile_new(const char *name)
{
	struct profile *profile = must_alloc(sizeof(*profile));

	profile->name = printable_copy(name);
	profile->title = printable_copy(NULL);
	profile->frames_by_name = htab_create(1024, hash_frame, equal_frames, free_frame);
	profile->edges = htab_create(1024, hash_edge, equal_edges, free);
	array_push(&profile->nodes, { 0 });
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	htab_delete(profile->frames_by_name);
	free(profile->frames.items);
	free(profile->nodes.items);
	htab_delete(profile->edges);
	vector_each(run, &profile->runs) {
		free(run->command);
		free(run->host);
	}
	free(profile->runs.items);
	free(profile->title);
	free(profile->name);
	free(profile);
}

void profile_set_title(struct profile *profile, const char *title)
{
	free(profile->title);
	profile->title = printable_copy(title);
}

void profile_add_run(struct profile *profile, const struct profile_run *run)
{
	array_push(&profile->runs, { printable_copy(run->command), printable_copy(run->host),
				     run->start, run->duration, run->period });
}

void profile_add_line(struct profile *profile, uint32_t frame, const char *function,
		      const char *file, uint32_t number)
{
	array_push(&profile->frames.items[frame]->lines,
		   { printable_copy(function), printable_copy(file), number });
}

/* Takes the texts of `wanted`. */
static uint32_t intern_frame(struct profile *profile, struct profile_frame wanted)
{
	struct profile_frame *frame = must_alloc(sizeof(*frame));

	*frame = wanted;
	frame->number = profile->frames.count;

	struct profile_frame **known =
		(struct profile_frame **)htab_find_slot(profile->frames_by_name, frame, INSERT);

	if (*known) {
		if (strcmp((*known)->object, frame->object) != 0)
			*(*known)->object = '\0';
		free_frame(frame);
	} else {
		*known = frame;
		array_push(&profile->frames, frame);
	}
	return (*known)->number;
}

uint32_t profile_frame(struct profile *profile, enum frame_kind kind, const char *name,
		       const char *object)
{
	return intern_frame(profile,
			    (struct profile_frame){ printable_copy(name), printable_copy(object),
						    .kind = kind });
}

uint32_t profile_frame_at(struct profile *profile, enum frame_kind kind, const char *name,
			  const char *object, const char *build_id, uint64_t address)
{
	return intern_frame(profile,
			    (struct profile_frame){ printable_copy(name), printable_copy(object),
						    kind, .build_id = printable_copy(build_id),
						    .address = address });
}

static uint32_t child_of(struct profile *profile, uint32_t parent, uint32_t frame)
{
	struct edge edge = { (uint64_t)parent << 32 | frame, profile->nodes.count };
	struct edge **known = (struct edge **)htab_find_slot(profile->edges, &edge, INSERT);

	if (!*known) {
		*known = must_alloc(sizeof(edge));
		**known = edge;
		array_push(&profile->nodes, { .frame = frame, .parent = parent });
	}
	return (*known)->child;
}

/* pprof's values are signed. */
static void add_to(uint64_t *sum, uint64_t value)
{
	*sum = value > INT64_MAX - *sum ? INT64_MAX : *sum + value;
}

uint32_t profile_extend(struct profile *profile, uint32_t parent, uint32_t frame,
			struct weight weight)
{
	uint32_t node = child_of(profile, parent, frame);

	add_to(&profile->nodes.items[node].own.value, weight.value);
	add_to(&profile->nodes.items[node].own.count, weight.count);
	add_to(&profile->nodes.items[node].own.base, weight.base);
	profile->has_counts |= weight.count != 0;
	return node;
}

void profile_add(struct profile *profile, const uint32_t *frames, size_t depth,
		 struct weight weight)
{
	uint32_t node = 0;

	for (size_t i = 0; i + 1 < depth; i++)
		node = child_of(profile, node, frames[i]);
	profile_extend(profile, node,
		       depth ? frames[depth - 1]
			     : profile_frame(profile, FRAME_KEY, "[no stack]", NULL),
		       weight);
}

static int compare_frame_pointers(const void *left, const void *right)
{
	return compare_frames(*(const void *const *)left, *(const void *const *)right);
}

void profile_finish(struct profile *profile)
{
	struct profile_node *nodes = profile->nodes.items;
	size_t frame_count = profile->frames.count;
	AUTO_FREE uint32_t *first_of_frame = must_alloc((frame_count + 1) * sizeof(uint32_t));
	AUTO_FREE struct profile_frame **sorted = must_alloc((frame_count + 1) * sizeof(*sorted));

	/* For the time being, next_sibling chains the nodes of each frame. */
	for (size_t i = profile->nodes.count - 1; i; i--) {
		add_to(&nodes[i].total, nodes[i].own.value);
		add_to(&nodes[nodes[i].parent].total, nodes[i].total);
		add_to(&nodes[i].total_base, nodes[i].own.base);
		add_to(&nodes[nodes[i].parent].total_base, nodes[i].total_base);
		nodes[i].next_sibling = first_of_frame[nodes[i].frame];
		first_of_frame[nodes[i].frame] = i;
	}
	for (size_t i = 0; i < frame_count; i++)
		sorted[i] = profile->frames.items[i];
	qsort(sorted, frame_count, sizeof(*sorted), compare_frame_pointers);
	for (size_t i = frame_count; i--;) {
		for (uint32_t node = first_of_frame[sorted[i]->number], next; node; node = next) {
			next = nodes[node].next_sibling;
			nodes[node].next_sibling = nodes[nodes[node].parent].first_child;
			nodes[nodes[node].parent].first_child = node;
		}
	}
}

uint32_t profile_next(const struct profile *profile, uint32_t node, bool skip_children,
		      size_t *depth)
{
	const struct profile_node *nodes = profile->nodes.items;

	if (!skip_children && nodes[node].first_child) {
		++*depth;
		return nodes[node].first_child;
	}
	for (; node && !nodes[node].next_sibling; node = nodes[node].parent)
		--*depth;
	return nodes[node].next_sibling;
}
