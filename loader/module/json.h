/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --json: turns a module's records into lines of JSON. docs/json.md describes them. */
#ifndef SPILE_LOADER_MODULE_JSON_H
#define SPILE_LOADER_MODULE_JSON_H

#include "formats/frames.h"
#include "lib/util/buffer.h"

struct json_writer {
	struct buffer *output;
	struct buffer line;   /* text that has no newline yet */
	bool line_is_json;    /* the module has formatted it */
	struct buffer frames; /* of the stack that is being printed, from json_append_frame() */
};

void json_write_text(struct json_writer *writer, const char *bytes, size_t size);
void json_write_message(struct json_writer *writer, const char *type, const char *message);

/* Writes the frames so far as one stack. `truncation` is empty if it is complete. */
void json_write_stack(struct json_writer *writer, const char *truncation);

/* The next line of text is JSON already. */
void json_expect_line(struct json_writer *writer);

/* Writes the last line of text, if it has no newline. */
void json_writer_close(struct json_writer *writer);

/* Adds a frame to a list of frames. */
void json_append_frame(struct buffer *frames, const struct sp_named_frame *frame);

#endif
