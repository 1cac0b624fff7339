/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Weighted stacks of named frames, merged into a tree, and the formats that they are written in. */
#ifndef SPILE_PROFILE_PROFILE_H
#define SPILE_PROFILE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/object/array.h"
#include "lib/util/buffer.h"
#include "lib/util/error.h"

enum frame_kind {
	FRAME_USER,
	FRAME_KERNEL,
	FRAME_KEY,	 /* a key that is no stack, such as execname() */
	FRAME_TRUNCATED, /* stands for the callers that a stack lacks */
	FRAME_SCRIPT,
	FRAME_INTERPRETER, /* native code in an interpreter's program or library */
	FRAME_KINDS,
};

extern const char *const frame_kind_names[FRAME_KINDS];

/* All texts of a profile are valid UTF-8 without control characters, and "" if unknown. */
struct profile_line {
	char *function, *file;
	uint32_t number;
};

struct profile_frame {
	char *name;
	char *object; /* "" if it has none, or lies in several */
	enum frame_kind kind;
	uint32_t number;

	/* Only if the frame stands for one instruction, and not for a whole function. */
	char *build_id;			   /* NULL otherwise */
	uint64_t address;		   /* for user code, the offset in the object's file */
	VECTOR(struct profile_line) lines; /* inlined calls, innermost first; then its own */
};

struct weight {
	uint64_t value;
	uint64_t count; /* of the samples whose sum is the value, if it is a statistic */
	uint64_t base;	/* in a difference, the part of the value that is the first profile's */
};

/* Where and when stacks were recorded. */
struct profile_run {
	char *command, *host;
	uint64_t start, duration; /* in nanoseconds; the start is Unix time */
	uint64_t period;	  /* nanoseconds between samples, or 0 */
};

/* Node 0 is the root, which has no frame; elsewhere 0 means "none". Parents precede children. */
struct profile_node {
	uint32_t frame, parent, first_child, next_sibling;
	struct weight own; /* of the stacks that end here */
	uint64_t total;	   /* the value of those that pass through */
	uint64_t total_base;
};

struct profile {
	char *name, *title;
	bool has_counts;
	bool is_inverted; /* its stacks start at the leaves */
	bool is_difference, is_normalized;
	VECTOR(struct profile_run) runs;
	size_t base_runs; /* in a difference, how many of those are the first profile's */
	VECTOR(struct profile_frame *) frames;
	VECTOR(struct profile_node) nodes;
	struct htab *frames_by_name;
	struct htab *edges; /* finds a node by its parent and frame */
};

struct profile *profile_new(const char *name);
void profile_free(struct profile *profile); /* accepts NULL */

/* These copy the texts, any of which may be NULL. */
void profile_set_title(struct profile *profile, const char *title);
void profile_add_run(struct profile *profile, const struct profile_run *run);
void profile_add_line(struct profile *profile, uint32_t frame, const char *function,
		      const char *file, uint32_t number);

/* Frames of the same name and kind get the same number. `object` may be NULL. */
uint32_t profile_frame(struct profile *profile, enum frame_kind kind, const char *name,
		       const char *object);

/* The same for one instruction of the function. A new frame gets the highest number so far. */
uint32_t profile_frame_at(struct profile *profile, enum frame_kind kind, const char *name,
			  const char *object, const char *build_id, uint64_t address);

/* Adds `weight` to the stack that is `parent`'s and then `frame`, and returns its node. */
uint32_t profile_extend(struct profile *profile, uint32_t parent, uint32_t frame,
			struct weight weight);

/* `frames` starts with the outermost. */
void profile_add(struct profile *profile, const uint32_t *frames, size_t depth,
		 struct weight weight);

/* Links each node to its children, in the order of their names. It comes before any writing. */
void profile_finish(struct profile *profile);

/* The node after `node` in a depth-first walk, or 0; keeps *depth up to date. */
uint32_t profile_next(const struct profile *profile, uint32_t node, bool skip_children,
		      size_t *depth);

static inline const struct profile_frame *frame_of(const struct profile *profile, uint32_t node)
{
	return profile->frames.items[profile->nodes.items[node].frame];
}

/*
 * Adds the stacks that write_saved() put in a file to *profile, which it creates if that is NULL.
 * Unless `root` is NULL, they go under a frame of that name. After an error, some may be added.
 */
struct error *profile_load(struct profile **profile, const char *path, const char *root);

/* Each makes a new profile, with one frame for each name. */
struct profile *profile_by_function(const struct profile *profile);
struct profile *profile_inverted(const struct profile *profile);
/* The values are the sums of both. `normalizes` first scales `before` to the total of `after`. */
struct profile *profile_difference(const struct profile *before, const struct profile *after,
				   bool normalizes);

/* One line that says what was recorded, where, when and how. */
void describe_runs(const struct profile_run *runs, size_t count, struct buffer *text);

void write_saved(const struct profile *profile, struct buffer *output);
void write_folded(const struct profile *profile, struct buffer *output);
void write_pprof(const struct profile *profile, struct buffer *output);
void write_flame_graph(const struct profile *profile, struct buffer *output);

#endif
