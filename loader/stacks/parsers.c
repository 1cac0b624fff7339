// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts parser processes, opens debug files for them, times them out, and checks their tables. */
#include "loader/stacks/parsers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "formats/interpreter_table.h"
#include "lib/object/lines.h"
#include "lib/object/tables.h"
#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "loader/stacks/channel.h"

#define MAX_RUNNING 16
#define MAX_TIMEOUTS 3	/* after which an owner's files are left alone */
#define MAX_DOWNLOADS 2 /* for one job: the debug file, and the part that it shares */
#define LARGE_FILE (16 << 20)
#define MAX_TIMEOUT_FACTOR 5
#define MAX_IDENTITY_SIZE 256
#define MAX_ERROR_LENGTH 1024
/* Up to this size, parsing a file is as fast as a cache lookup. */
#define UNCACHED_SIZE (64 * 1024)

struct parser {
	struct parser *next;
	uid_t owner;
	pid_t pid; /* 0 while it is not running */
	struct channel channel;
	unsigned timeouts;
	bool is_busy;	 /* a thread has acquired it, and owns its other fields */
	uint64_t serial; /* of the file that it read last, and still has open */
};

/* Protects the list of parsers, and each one's `is_busy` and `timeouts`. */
static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;

static const struct product {
	const char *cache_kind; /* NULL if it is quick to make */
	const char *(*check)(const void *bytes, sp_size size);
	bool may_be_empty;
} products[] = {
	[PARSE_UNWIND] = { "mapped-unwind", sp_unwind_table_check, false },
	[PARSE_SYMBOLS] = { "mapped-symbols", sp_symbol_table_check, false },
	[PARSE_LINES] = { "mapped-lines", sp_line_table_check, true },
	[PARSE_INTERPRETER] = { NULL, sp_interpreter_table_check, true },
};

static void stop(struct parser *parser)
{
	if (!parser->pid)
		return;
	kill(parser->pid, SIGKILL);
	close(parser->channel.fd);
	TEMP_FAILURE_RETRY(waitpid(parser->pid, NULL, 0));
	parser->pid = 0;
}

static struct error *start(struct parser *parser)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_from_errno("cannot reach the process that parses files");

	AUTO_CLOSE int ours = ends[0], theirs = ends[1];
	pid_t pid = fork();

	if (pid < 0)
		return error_from_errno("cannot start the process that parses files");
	if (pid == 0)
		parser_serve(theirs);
	parser->pid = pid;
	parser->channel.fd = take_fd(&ours);
	return NULL;
}

/* Links to an idle parser of the file's owner, preferably one with the file open; or to NULL. */
static struct parser **find_idle(struct parsers *parsers, const struct untrusted_file *file)
{
	struct parser **link, **found = NULL;

	for (link = &parsers->list; *link; link = &(*link)->next)
		if ((*link)->owner == file->owner && !(*link)->is_busy &&
		    (!found || (*link)->serial == file->serial))
			found = link;
	return found ? found : link;
}

/* NULL if too many of the owner's files have timed out. */
static struct parser *acquire(struct parsers *parsers, const struct untrusted_file *file)
{
	struct parser **link, *parser = NULL;
	unsigned timeouts = 0, rank = 0;

	pthread_mutex_lock(&list_mutex);
	for (struct parser *other = parsers->list; other; other = other->next) {
		if (other->owner == file->owner)
			timeouts += other->timeouts;
		if (++rank > MAX_RUNNING && !other->is_busy)
			stop(other);
	}
	if (timeouts < MAX_TIMEOUTS) {
		link = find_idle(parsers, file);
		parser = *link ? *link : must_alloc(sizeof(*parser));
		*link = parser->next;
		parser->owner = file->owner;
		parser->serial = file->serial;
		parser->is_busy = true;
		parser->next = parsers->list;
		parsers->list = parser;
	}
	pthread_mutex_unlock(&list_mutex);
	return parser;
}

static void release(struct parser *parser, bool has_timed_out)
{
	pthread_mutex_lock(&list_mutex);
	parser->timeouts += has_timed_out;
	parser->is_busy = false;
	pthread_mutex_unlock(&list_mutex);
}

static void forget_debug_file(struct untrusted_file *file)
{
	if (file->debug_path)
		close(file->debug_fd);
	free(take_pointer(file->debug_path));
}

void untrusted_file_close(struct untrusted_file *file)
{
	forget_debug_file(file);
	if (file->name)
		close(file->fd);
	free(take_pointer(file->name));
}

/* A container's debug file is kept open: names are read later, when the container may be gone. */
static int open_debug_file(struct untrusted_file *file, const char *path)
{
	AUTO_FREE char *inside = must_printf("/proc/%d/root/%s", file->container, path);
	int fd = file->container ? debug_file_open(inside) : -1;

	if (fd >= 0) {
		forget_debug_file(file);
		file->debug_path = must_strdup(path);
		file->debug_fd = fd;
	}
	if (file->debug_path && !strcmp(file->debug_path, path))
		return fcntl(file->debug_fd, F_DUPFD_CLOEXEC, 0);
	return debug_file_open(path);
}

/* The time that a debuginfod server takes does not count against the parser's timeout. */
static int download(struct parser *parser, const struct buffer *build_id)
{
	double began = seconds_now();
	int fd = build_id->length <= MAX_IDENTITY_SIZE
			 ? debug_file_download(build_id->bytes, build_id->length)
			 : -1;

	parser->channel.deadline += seconds_now() - began;
	return fd;
}

/* Serves requests for debug files until the reply comes. False if the parser died or timed out. */
static bool await_reply(struct parser *parser, struct untrusted_file *file, struct message *reply)
{
	unsigned downloads = 0;

	while (channel_receive(&parser->channel, reply)) {
		AUTO_CLOSE int fd = -1;

		if (reply->type == PARSER_WANTS_FILE)
			fd = open_debug_file(file, buffer_text(&reply->payload));
		else if (reply->type != PARSER_WANTS_DOWNLOAD)
			return true;
		else if (downloads++ < MAX_DOWNLOADS)
			fd = download(parser, &reply->payload);
		if (!channel_send(&parser->channel, reply->type, NULL, 0, fd))
			break;
	}
	return false;
}

static struct error *take_reply(struct message *reply, struct buffer *answer)
{
	if (reply->type != PARSER_DONE)
		return error_new("%.*s", MAX_ERROR_LENGTH, buffer_text(&reply->payload));
	*answer = reply->payload;
	reply->payload = (struct buffer){ 0 };
	return NULL;
}

static double time_allowed(const struct parsers *parsers, const struct untrusted_file *file)
{
	uint64_t factor = 1 + file->size / LARGE_FILE;

	return parsers->timeout * (factor < MAX_TIMEOUT_FACTOR ? factor : MAX_TIMEOUT_FACTOR);
}

static struct error *ask(struct parsers *parsers, struct untrusted_file *file, enum parser_job job,
			 struct parser_request request, struct buffer *answer)
{
	struct parser *parser = acquire(parsers, file);
	AUTO_BUFFER struct buffer payload = { 0 };
	AUTO_MESSAGE struct message reply = NO_MESSAGE;
	bool has_replied = false, has_timed_out = false;
	struct error *error = NULL;

	if (!parser)
		return error_new(
			"'%s' was not read, as %d files of user %u took too long before it",
			file->name, MAX_TIMEOUTS, file->owner);
	request.serial = file->serial;
	request.demangles = parsers->demangles;
	buffer_append(&payload, &request, sizeof(request));
	buffer_puts(&payload, file->name);
	/* A parser that was running already may have been damaged by another file, so try twice. */
	for (int tries = parser->pid ? 2 : 1; tries && !has_timed_out; tries--) {
		error = parser->pid ? NULL : start(parser);
		if (error)
			break;
		parser->channel.deadline = seconds_now() + time_allowed(parsers, file);
		has_replied = channel_send(&parser->channel, job, payload.bytes, payload.length,
					   file->fd) &&
			      await_reply(parser, file, &reply);
		if (has_replied)
			break;
		stop(parser);
		has_timed_out = seconds_now() >= parser->channel.deadline;
	}
	release(parser, has_timed_out);
	if (error)
		return error;
	if (has_replied)
		return take_reply(&reply, answer);
	if (has_timed_out)
		return error_new("'%s' took more than %g seconds to read", file->name,
				 time_allowed(parsers, file));
	return error_new("'%s' is damaged, or takes too much memory to read", file->name);
}

/* A file can claim any build ID, so its owner is part of the key. */
static struct error *find_key(struct parsers *parsers, struct untrusted_file *file,
			      enum parser_job job, struct cache_key *key)
{
	AUTO_BUFFER struct buffer claimed = { 0 };
	const uint32_t scope[] = { file->owner, job == PARSE_SYMBOLS && parsers->demangles };
	struct error *error =
		ask(parsers, file, job, (struct parser_request){ .wants_key = true }, &claimed);

	cache_key_add(key, buffer_text(&claimed), claimed.length);
	cache_key_add(key, scope, sizeof(scope));
	return error;
}

static struct error *read_table(struct parsers *parsers, struct untrusted_file *file,
				enum parser_job job, struct buffer *table)
{
	const struct product *product = &products[job];
	bool is_cached = product->cache_kind && file->size > UNCACHED_SIZE;
	struct cache_key key = { 0 };
	struct error *error = is_cached ? find_key(parsers, file, job, &key) : NULL;
	const char *fault;

	if (error || (is_cached && cache_load(product->cache_kind, &key, table) &&
		      !product->check(table->bytes, table->length)))
		return error;
	buffer_free(table);
	error = ask(parsers, file, job, (struct parser_request){ 0 }, table);
	if (error || (product->may_be_empty && !table->length))
		return error;
	fault = product->check(table->bytes, table->length);
	if (fault)
		return error_new("a table made from '%s' cannot be used: %s", file->name, fault);
	if (is_cached)
		cache_store(product->cache_kind, &key, table->bytes, table->length);
	return NULL;
}

struct error *parsers_read(struct parsers *parsers, struct untrusted_file *file,
			   enum parser_job job, struct buffer *result)
{
	struct error *error = job == PARSE_IDENTITY ? ask(parsers, file, job,
							  (struct parser_request){ 0 }, result)
						    : read_table(parsers, file, job, result);

	if (!error && job == PARSE_IDENTITY && result->length > MAX_IDENTITY_SIZE)
		error = error_new("'%s' is damaged: its build ID is too long", file->name);
	if (error)
		buffer_free(result);
	return error;
}

/* NULL if it is empty or missing. */
static const char *next_text(const struct buffer *texts, size_t *position)
{
	const char *text = *position < texts->length ? texts->bytes + *position : "";

	*position += strlen(text) + 1;
	return *text ? text : NULL;
}

struct error *parsers_source_lines(struct parsers *parsers, struct untrusted_file *file,
				   uint64_t offset, struct source_line lines[MAX_INLINED],
				   size_t *count)
{
	struct buffer *texts = &parsers->source_text;
	struct error *error;

	buffer_free(texts);
	error = ask(parsers, file, PARSE_SOURCE, (struct parser_request){ .offset = offset },
		    texts);
	*count = 0;
	for (size_t position = 0; position < texts->length && *count < MAX_INLINED;) {
		struct source_line *line = &lines[(*count)++];
		const char *number;

		line->function = next_text(texts, &position);
		line->file = next_text(texts, &position);
		number = next_text(texts, &position);
		line->line = number ? strtoul(number, NULL, 10) : 0;
	}
	return error;
}

void parsers_stop(struct parsers *parsers)
{
	while (parsers->list) {
		struct parser *parser = parsers->list;

		parsers->list = parser->next;
		stop(parser);
		free(parser);
	}
	buffer_free(&parsers->source_text);
}
