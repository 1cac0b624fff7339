/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The confined process that reads ELF and DWARF for staprun, and the protocol between the two.
 * staprun sends a job with the file's descriptor. The parser may ask for debug files, and then
 * answers. staprun trusts none of its answers.
 */
#ifndef SPILE_LOADER_STACKS_PARSER_H
#define SPILE_LOADER_STACKS_PARSER_H

#include <stdbool.h>
#include <stdint.h>

/* A job's type is what it wants back. */
enum parser_job {
	PARSE_IDENTITY, /* as object_identity() */
	PARSE_UNWIND,	/* the four tables */
	PARSE_SYMBOLS,
	PARSE_LINES,	   /* empty without debug information */
	PARSE_INTERPRETER, /* empty if it holds none */
	PARSE_SOURCE, /* function, file and line at an offset, each with a NUL; innermost first */
};

/* Followed by the file's name. */
struct parser_request {
	uint64_t serial; /* the same for the same file, so that it can stay open */
	uint64_t offset;
	bool demangles;
	bool wants_key; /* the table's struct cache_key, and not the table */
};

enum parser_reply {
	PARSER_DONE,
	PARSER_FAILED,	   /* with a message */
	PARSER_WANTS_FILE, /* a path; this and the next are echoed, with a descriptor or without */
	PARSER_WANTS_DOWNLOAD, /* a build ID */
};

#define MAX_INLINED 64

/* Confines this process, and serves jobs until `fd` is closed. */
_Noreturn void parser_serve(int fd);

#endif
