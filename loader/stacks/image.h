/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An image is the contents of an ELF file. The objects of identical files share one. */
#ifndef SPILE_LOADER_STACKS_IMAGE_H
#define SPILE_LOADER_STACKS_IMAGE_H

#include "loader/stacks/embedded.h"
#include "loader/stacks/frontend.h"
#include "loader/stacks/mapped_file.h"
#include "loader/stacks/upload.h"

/* What all images of a run are read with. Threads share it; only `parsers` changes. */
struct image_reader {
	const struct stack_options *options;
	struct parsers parsers;
	struct embedded_object *embedded;
	bool uploads_names, uploads_lines, uploads_interpreters, keeps_files;
};

struct image {
	struct image *next;
	struct buffer identity; /* empty if the file is neither embedded nor readable */
	uint64_t size;
	unsigned users;
	const struct embedded_object *embedded; /* or NULL */
	struct mapped_file mapped;
	struct buffer unwind, lines, interpreter; /* from image_load() until image_upload() */
	struct buffer symbols;			  /* unless it is embedded; read on first use */
	bool has_read_symbols, lacks_lines;
	struct sp_object_binding binding;
};

/* A new image goes through these three in order. Only the second is slow, and suits any thread. */
struct image *image_open(const struct image_reader *reader, const struct object_dir *directory,
			 const struct sp_object_description *description);
void image_load(struct image_reader *reader, struct image *image);
void image_upload(struct image_reader *reader, struct image *image, struct uploader *uploader);
void image_free(struct image *image);

/* If not, image_load() is quick. */
bool image_needs_parser(const struct image *image);
bool image_equals(const struct image *left, const struct image *right);

/* NULL if there are none. Only an embedded image's names are yet to be demangled. */
const struct sp_symbol_table *image_symbols(struct image_reader *reader, struct image *image);
/* As parsers_source_lines(). Returns the number of lines. */
size_t image_source_lines(struct image_reader *reader, struct image *image, uint64_t offset,
			  struct source_line lines[MAX_INLINED]);

/* Prints `error`, which may be NULL, under -v, and frees it. The module warns of the effects. */
void explain_if_verbose(const struct stack_options *options, struct error *error);
/* Warns that frames lack `what` because of `error`, which may be NULL, and frees it. */
void warn_of_missing(const struct stack_options *options, const char *what, struct error *error);

#endif
