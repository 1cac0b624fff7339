// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The format that loses nothing and can be read back. Its lines have fields separated by tabs:
 *
 *	spile-profile	VERSION
 *	array	NAME
 *	title	TEXT
 *	run	COMMAND	HOST	START	DURATION	PERIOD
 *	frame	KIND	NAME	OBJECT		numbered from 0
 *	frame	KIND	NAME	OBJECT	BUILD_ID	ADDRESS
 *	line	FUNCTION	FILE	NUMBER	of the frame above
 *	node	PARENT	FRAME	VALUE	COUNT	numbered from 1; 0 is the root
 *	end
 *
 * Version 1 has no title, run or line, and only the first form of frame.
 */
#include "lib/profile/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define MAGIC "spile-profile"
#define VERSION "2"
#define MOST_FIELDS 7 /* one more than any line has */

struct reader {
	struct profile *profile;
	VECTOR(uint32_t) frames, nodes; /* the profile's number for each of the file's */
	char *rest, *fields[MOST_FIELDS];
	size_t field_count, line;
	bool frame_is_new; /* the latest one, so that its lines are not known yet */
};

static void write_frame(const struct profile_frame *frame, struct buffer *output)
{
	buffer_printf(output, "frame\t%s\t%s\t%s", frame_kind_names[frame->kind], frame->name,
		      frame->object);
	if (frame->build_id)
		buffer_printf(output, "\t%s\t%" PRIu64, frame->build_id, frame->address);
	buffer_putc(output, '\n');
	vector_each(line, &frame->lines)
		buffer_printf(output, "line\t%s\t%s\t%u\n", line->function, line->file,
			      line->number);
}

void write_saved(const struct profile *profile, struct buffer *output)
{
	buffer_printf(output, MAGIC "\t" VERSION "\narray\t%s\n", profile->name);
	if (*profile->title)
		buffer_printf(output, "title\t%s\n", profile->title);
	vector_each(run, &profile->runs)
		buffer_printf(output, "run\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n",
			      run->command, run->host, run->start, run->duration, run->period);
	vector_each(frame, &profile->frames)
		write_frame(*frame, output);
	for (size_t i = 1; i < profile->nodes.count; i++) {
		const struct profile_node *node = &profile->nodes.items[i];

		buffer_printf(output, "node\t%u\t%u\t%" PRIu64 "\t%" PRIu64 "\n", node->parent,
			      node->frame, node->own.value, node->own.count);
	}
	buffer_puts(output, "end\n");
}

static void read_line(struct reader *reader)
{
	char *line = strsep(&reader->rest, "\n");

	if (line)
		line[strcspn(line, "\r")] = '\0';
	reader->line++;
	for (reader->field_count = 0; line && reader->field_count < MOST_FIELDS;)
		reader->fields[reader->field_count++] = strsep(&line, "\t");
}

static bool line_is(const struct reader *reader, const char *word, size_t field_count)
{
	return reader->field_count == field_count && !strcmp(reader->fields[0], word);
}

static bool read_number(const char *text, uint64_t limit, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, 10);
	return end != text && !*end && !errno && *number < limit;
}

static bool read_run(struct reader *reader)
{
	struct profile_run run = { .command = reader->fields[1], .host = reader->fields[2] };

	if (!read_number(reader->fields[3], INT64_MAX, &run.start) ||
	    !read_number(reader->fields[4], INT64_MAX, &run.duration) ||
	    !read_number(reader->fields[5], INT64_MAX, &run.period))
		return false;
	profile_add_run(reader->profile, &run);
	return true;
}

static bool read_frame(struct reader *reader)
{
	struct profile *profile = reader->profile;
	const size_t known = profile->frames.count;
	char **fields = reader->fields;
	uint64_t address;
	int kind = 0;

	while (strcmp(fields[1], frame_kind_names[kind]) != 0)
		if (++kind == FRAME_KINDS)
			return false;
	if (reader->field_count == 4)
		array_push(&reader->frames, profile_frame(profile, kind, fields[2], fields[3]));
	else if (read_number(fields[5], UINT64_MAX, &address))
		array_push(&reader->frames, profile_frame_at(profile, kind, fields[2], fields[3],
							     fields[4], address));
	else
		return false;
	reader->frame_is_new = profile->frames.count > known;
	return true;
}

static bool read_source_line(struct reader *reader)
{
	uint64_t number;

	if (!reader->frames.count || !read_number(reader->fields[3], UINT32_MAX + 1ULL, &number))
		return false;
	if (reader->frame_is_new)
		profile_add_line(reader->profile, reader->frames.items[reader->frames.count - 1],
				 reader->fields[1], reader->fields[2], number);
	return true;
}

static bool read_node(struct reader *reader)
{
	uint64_t parent, frame;
	struct weight weight = { 0 };

	if (!read_number(reader->fields[1], reader->nodes.count, &parent) ||
	    !read_number(reader->fields[2], reader->frames.count, &frame) ||
	    !read_number(reader->fields[3], INT64_MAX + 1ULL, &weight.value) ||
	    !read_number(reader->fields[4], INT64_MAX + 1ULL, &weight.count))
		return false;
	array_push(&reader->nodes, profile_extend(reader->profile, reader->nodes.items[parent],
						  reader->frames.items[frame], weight));
	return true;
}

static bool read_entry(struct reader *reader)
{
	if (line_is(reader, "node", 5))
		return read_node(reader);
	if (line_is(reader, "frame", 4) || line_is(reader, "frame", 6))
		return read_frame(reader);
	if (line_is(reader, "line", 4))
		return read_source_line(reader);
	if (line_is(reader, "run", 6))
		return read_run(reader);
	if (!line_is(reader, "title", 2))
		return false;
	if (!*reader->profile->title)
		profile_set_title(reader->profile, reader->fields[1]);
	return true;
}

static struct error *damaged(const struct reader *reader, const char *path)
{
	return error_advise(error_new("the profile '%s' is damaged or truncated at line %zu", path,
				      reader->line),
			    "copy or record it again");
}

static struct error *read_header(struct reader *reader, const char *path)
{
	read_line(reader);
	if (!line_is(reader, MAGIC, 2))
		return error_advise(error_new("'%s' is not a saved profile", path),
				    "record one with --save-profile=FILE");
	if (strcmp(reader->fields[1], "1") != 0 && strcmp(reader->fields[1], VERSION) != 0)
		return error_advise(
			error_new("the profile '%s' has format version %.9s, not 1 or " VERSION,
				  path, reader->fields[1]),
			"read it with the release of Spile that saved it");
	read_line(reader);
	if (!line_is(reader, "array", 2))
		return damaged(reader, path);
	if (!reader->profile)
		reader->profile = profile_new(reader->fields[1]);
	else if (strcmp(reader->profile->name, reader->fields[1]) != 0)
		error_warn(error_new("'%s' is a profile of another array than '%s'", path,
				     reader->profile->name));
	return NULL;
}

static struct error *read_tree(struct reader *reader, const char *path, const char *root)
{
	struct profile *profile = reader->profile;

	array_push(&reader->nodes,
		   root ? profile_extend(profile, 0, profile_frame(profile, FRAME_KEY, root, NULL),
					 (struct weight){ 0 })
			: 0);
	do
		read_line(reader);
	while (read_entry(reader));
	return line_is(reader, "end", 1) && !(reader->rest && *reader->rest)
		       ? NULL
		       : damaged(reader, path);
}

struct error *profile_load(struct profile **profile, const char *path, const char *root)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct error *error = file_read_if_magic(path, MAGIC "\t", &contents);
	struct reader reader = { .profile = *profile, .rest = contents.bytes };

	if (!error)
		error = read_header(&reader, path) ?: read_tree(&reader, path, root);
	*profile = reader.profile;
	free(reader.frames.items);
	free(reader.nodes.items);
	return error;
}
