/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the script's output goes: standard output, a file, or a series of files. */
#ifndef SPILE_LOADER_OUTPUT_H
#define SPILE_LOADER_OUTPUT_H

#include "lib/util/buffer.h"
#include "loader/options.h"

struct output {
	const struct run_options *options;
	struct buffer pending; /* callers append here */
	int fd;
	uint64_t file_bytes;
	struct buffer file_names; /* of the -S files that are kept, each NUL-terminated */
	long files_opened;
	struct error *failure; /* once it is set, output is counted and dropped */
	uint64_t lost_lines, lost_bytes;
};

struct error *output_open(struct output *output, const struct run_options *options);
void output_flush(struct output *output);
/* Continues in the next file, FILE.1, FILE.2 and so on. Without -o it does nothing. */
void output_switch(struct output *output);
/* False if some output could not be written. It reports why, and how much. */
bool output_close(struct output *output);

#endif
