// SPDX-License-Identifier: GPL-2.0-or-later
/* An image's tables are embedded ones if they match, and otherwise compiled from its file. */
#include "loader/stacks/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/object/interpreters/interpreters.h"

void explain_if_verbose(const struct stack_options *options, struct error *error)
{
	if (error && options->verbosity)
		fprintf(stderr, "staprun: %s\n", error->message);
	error_free(error);
}

void warn_of_missing(const struct stack_options *options, const char *what, struct error *error)
{
	if (error && !options->no_warnings)
		error_warn(error_advise(
			error_new("%s, so its frames have no %s", error->message, what), "%s",
			error->remedy ? error->remedy : "check the file and its debug file"));
	error_free(error);
}

const struct sp_symbol_table *image_symbols(struct image_reader *reader, struct image *image)
{
	struct untrusted_file *file = &image->mapped.file;
	struct error *error = NULL;

	if (image->embedded)
		return image->embedded->symbols;
	if (!image->has_read_symbols && mapped_file_is_intact(&image->mapped))
		error = parsers_read(&reader->parsers, file, PARSE_SYMBOLS, &image->symbols);
	else if (!image->has_read_symbols)
		error = error_advise(error_new("'%s' was overwritten during the run", file->name),
				     "name it with -d, which keeps its symbols");
	image->has_read_symbols = true;
	warn_of_missing(reader->options, "names", error);
	return (const struct sp_symbol_table *)image->symbols.bytes;
}

size_t image_source_lines(struct image_reader *reader, struct image *image, uint64_t offset,
			  struct source_line lines[MAX_INLINED])
{
	struct error *error;
	size_t count;

	if (image->lacks_lines || !mapped_file_is_intact(&image->mapped))
		return 0;
	error = parsers_source_lines(&reader->parsers, &image->mapped.file, offset, lines, &count);
	image->lacks_lines = error;
	warn_of_missing(reader->options, "source lines", error);
	return count;
}

/* An interpreter's table is never embedded, so that a later staprun can know later releases. */
static bool seeks_interpreter(const struct image_reader *reader, const struct image *image)
{
	return reader->uploads_interpreters &&
	       (!image->embedded || may_have_interpreter(image->embedded->symbols));
}

struct image *image_open(const struct image_reader *reader, const struct object_dir *directory,
			 const struct sp_object_description *description)
{
	struct image *image = must_alloc(sizeof(*image));

	image->size = description->size;
	image->embedded = embedded_find_by_head(reader->embedded, description);
	if (!image->embedded || reader->keeps_files || seeks_interpreter(reader, image))
		explain_if_verbose(reader->options,
				   mapped_file_open(&image->mapped, directory, description));
	return image;
}

bool image_needs_parser(const struct image *image)
{
	return image->mapped.file.name;
}

static void parse(struct image_reader *reader, struct image *image, enum parser_job job,
		  struct buffer *result)
{
	explain_if_verbose(reader->options,
			   parsers_read(&reader->parsers, &image->mapped.file, job, result));
}

/* Even without script frames, the module needs a table to get through some generated code. */
static void read_interpreter(struct image_reader *reader, struct image *image)
{
	struct sp_interpreter_table *table;

	parse(reader, image, PARSE_INTERPRETER, &image->interpreter);
	if (!image->interpreter.length || !reader->options->no_script_frames)
		return;
	table = (struct sp_interpreter_table *)image->interpreter.bytes;
	if (table->flags & SP_INTERPRETER_OMITS_FRAME_POINTER)
		table->flags |= SP_INTERPRETER_UNWIND_ONLY;
	else
		buffer_free(&image->interpreter);
}

static void identify(struct image_reader *reader, struct image *image)
{
	if (image->embedded) {
		buffer_append(&image->identity, image->embedded->identity,
			      image->embedded->identity_size);
	} else if (image->mapped.file.name) {
		parse(reader, image, PARSE_IDENTITY, &image->identity);
		image->embedded = embedded_find(reader->embedded, &image->identity);
	}
}

void image_load(struct image_reader *reader, struct image *image)
{
	identify(reader, image);
	if (!image->identity.length)
		return;
	if (!image->embedded && reader->options->no_on_demand) {
		image->binding.verdict = SP_VERDICT_NOT_EMBEDDED;
		return;
	}
	if (!image->embedded)
		parse(reader, image, PARSE_UNWIND, &image->unwind);
	if (!image->embedded && !image->unwind.length) {
		image->binding.verdict = SP_VERDICT_UNUSABLE;
		return;
	}
	if (image->mapped.file.name && seeks_interpreter(reader, image))
		read_interpreter(reader, image);
	if (reader->uploads_names)
		image_symbols(reader, image);
	if (reader->uploads_lines && mapped_file_is_intact(&image->mapped))
		parse(reader, image, PARSE_LINES, &image->lines);
}

void image_upload(struct image_reader *reader, struct image *image, struct uploader *uploader)
{
	const struct sp_unwind_table *unwind =
		image->embedded ? image->embedded->unwind : (const void *)image->unwind.bytes;
	const struct sp_symbol_table *symbols;
	sp_u32 *tables = image->binding.tables;

	if (image->binding.verdict != SP_VERDICT_LOADED)
		return;
	tables[SP_TABLE_UNWIND] = upload_table(uploader, SP_TABLE_UNWIND, unwind, unwind->size);
	if (reader->uploads_names && (symbols = image_symbols(reader, image)))
		tables[SP_TABLE_SYMBOLS] = upload_symbols(
			uploader, symbols, image->embedded && reader->parsers.demangles);
	if (image->lines.length)
		tables[SP_TABLE_LINES] = upload_table(uploader, SP_TABLE_LINES, image->lines.bytes,
						      image->lines.length);
	if (image->interpreter.length)
		tables[SP_TABLE_INTERPRETER] =
			upload_table(uploader, SP_TABLE_INTERPRETER, image->interpreter.bytes,
				     image->interpreter.length);
	buffer_free(&image->interpreter);
	buffer_free(&image->unwind);
	buffer_free(&image->lines);
}

void image_free(struct image *image)
{
	mapped_file_close(&image->mapped);
	buffer_free(&image->identity);
	buffer_free(&image->unwind);
	buffer_free(&image->lines);
	buffer_free(&image->interpreter);
	buffer_free(&image->symbols);
	free(image);
}

/*
 * The build ID is not enough. A stripped copy has that of the original but not its symbols, and one
 * user's file must not name another's frames.
 */
bool image_equals(const struct image *left, const struct image *right)
{
	if (left->embedded || right->embedded)
		return left->embedded == right->embedded;
	return left->size == right->size && left->mapped.file.owner == right->mapped.file.owner &&
	       left->identity.length == right->identity.length &&
	       !memcmp(left->identity.bytes, right->identity.bytes, left->identity.length);
}
