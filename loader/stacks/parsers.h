/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Any user can run a program of their own making, so staprun does not parse what it finds mapped.
 * Each file owner gets confined parser processes, and cache entries that serve no other owner.
 * Several threads may call parsers_read() at once, each for a file of its own. A parser dies with
 * the thread that started it.
 */
#ifndef SPILE_LOADER_STACKS_PARSERS_H
#define SPILE_LOADER_STACKS_PARSERS_H

#include <sys/types.h>

#include "lib/object/source_lines.h"
#include "lib/util/buffer.h"
#include "loader/stacks/parser.h"

#define PARSER_TIMEOUT 60 /* seconds for one job; a large file gets more */

struct parsers {
	double timeout; /* in seconds */
	bool demangles;

	struct parser *list; /* the one that was used last comes first */
	struct buffer source_text;
};

struct untrusted_file {
	int fd;
	char *name;
	uid_t owner;
	uint64_t size;
	uint64_t serial; /* no other file of this run has it */

	pid_t container;  /* a process whose root is searched first for debug files, or 0 */
	char *debug_path; /* of the one found there, which is kept open; or NULL */
	int debug_fd;
};

/* Does nothing to one that is zero-filled. */
void untrusted_file_close(struct untrusted_file *file);

/* Any job but PARSE_SOURCE, into an empty buffer. Tables are checked, and cached on disk. */
struct error *parsers_read(struct parsers *parsers, struct untrusted_file *file,
			   enum parser_job job, struct buffer *result);

/* As object_source_lines(), by offset. The texts last until the next call. */
struct error *parsers_source_lines(struct parsers *parsers, struct untrusted_file *file,
				   uint64_t offset, struct source_line lines[MAX_INLINED],
				   size_t *count);

void parsers_stop(struct parsers *parsers);

#endif
