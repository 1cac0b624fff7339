// SPDX-License-Identifier: GPL-2.0-or-later
/* The parser process. If a file makes it crash or hang, only that file's tables are lost. */
#include "loader/stacks/parser.h"

#include <string.h>

#include "lib/object/demangle.h"
#include "lib/object/identity.h"
#include "lib/object/interpreters/interpreters.h"
#include "lib/object/lines.h"
#include "lib/object/source_lines.h"
#include "lib/object/tables.h"
#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "loader/stacks/channel.h"
#include "loader/stacks/confine.h"

/* Source lines are requested frame by frame and are costly to index, so those objects stay open. */
#define KEPT_OBJECTS 128

struct kept_object {
	uint64_t serial;
	struct object *object;
};

static struct channel channel;

static int ask_for_file(enum parser_reply type, const void *payload, size_t size)
{
	AUTO_MESSAGE struct message answer = NO_MESSAGE;

	if (!channel_send(&channel, type, payload, size, -1) || !channel_receive(&channel, &answer))
		_exit(1);
	return take_fd(&answer.fd);
}

static int ask_to_open(const char *path)
{
	return ask_for_file(PARSER_WANTS_FILE, path, strlen(path));
}

static int ask_to_download(const void *build_id, size_t size)
{
	return ask_for_file(PARSER_WANTS_DOWNLOAD, build_id, size);
}

static struct error *find_object(const struct message *job, struct object **object)
{
	static struct kept_object latest, kept[KEPT_OBJECTS];
	const struct parser_request *request = (const void *)job->payload.bytes;
	struct kept_object *place =
		job->type == PARSE_SOURCE ? &kept[request->serial % KEPT_OBJECTS] : &latest;
	struct error *error = NULL;

	if (!place->object || place->serial != request->serial) {
		object_close(place->object);
		place->serial = request->serial;
		error = object_open_fd(job->fd, (const char *)(request + 1), &place->object);
	}
	*object = place->object;
	return error;
}

static void put_source_lines(struct object *object, const struct parser_request *request,
			     struct buffer *answer)
{
	struct source_line lines[MAX_INLINED];
	uint64_t address;
	size_t count = object_offset_to_address(object, request->offset, &address)
			       ? object_source_lines(object, address, lines, MAX_INLINED)
			       : 0;

	for (const struct source_line *line = lines; line < lines + count; line++) {
		const char *function = line->function ? line->function : "";
		AUTO_FREE char *readable = request->demangles ? demangle(function) : NULL;

		buffer_printf(answer, "%s%c%s%c%u%c", readable ? readable : function, '\0',
			      line->file ? line->file : "", '\0', line->line, '\0');
	}
}

static void put_key(struct object *object, enum parser_job job, struct buffer *answer)
{
	const uint32_t lines_version = SP_LINES_VERSION;
	struct cache_key key =
		job == PARSE_UNWIND ? object_unwind_key(object) : object_symbols_key(object);

	if (job == PARSE_LINES)
		cache_key_add(&key, &lines_version, sizeof(lines_version));
	buffer_append(answer, &key, sizeof(key));
}

static struct error *run_job(const struct message *job, struct buffer *answer)
{
	const struct parser_request *request = (const void *)job->payload.bytes;
	AUTO_FREE struct sp_unwind_table *unwind = NULL;
	AUTO_FREE struct sp_symbol_table *symbols = NULL;
	struct object *object;
	struct error *error = find_object(job, &object);

	if (error)
		return error;
	if (request->wants_key)
		put_key(object, job->type, answer);
	else if (job->type == PARSE_IDENTITY)
		object_identity(object, answer);
	else if (job->type == PARSE_UNWIND)
		error = compile_unwind_table(object, &unwind);
	else if (job->type == PARSE_SYMBOLS)
		error = compile_symbol_table(object, request->demangles, &symbols);
	else if (job->type == PARSE_LINES)
		object_line_table(object, 0, answer);
	else if (job->type == PARSE_INTERPRETER)
		object_interpreter_table(object, answer);
	else
		put_source_lines(object, request, answer);
	if (unwind)
		buffer_append(answer, unwind, unwind->size);
	if (symbols)
		buffer_append(answer, symbols, symbols->size);
	return error;
}

void parser_serve(int fd)
{
	struct message job = NO_MESSAGE;
	struct error *unconfined = confine_process(fd);

	channel.fd = fd;
	cache_disable();
	unsetenv("DEBUGINFOD_URLS");
	debug_files_delegate(ask_to_open, ask_to_download);
	while (channel_receive(&channel, &job)) {
		AUTO_BUFFER struct buffer answer = { 0 };
		struct error *error =
			unconfined ? error_new("%s", unconfined->message) : run_job(&job, &answer);

		if (error)
			channel_send(&channel, PARSER_FAILED, error->message,
				     strlen(error->message), -1);
		else if (!channel_send(&channel, PARSER_DONE, answer.bytes, answer.length, -1))
			break;
		error_free(error);
	}
	_exit(0);
}
