// SPDX-License-Identifier: GPL-2.0-or-later
/* Nothing here blocks on a write: the core may be waiting for us to read. */
#include "runtime/staprun/module/link.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "runtime/staprun/core/core.h"
#include "runtime/staprun/core/stream.h"

#define HEARTBEATS 4 /* in the time that the core waits for one */

struct link {
	int fd;
	pid_t core; /* 0 if it is on another machine */
	bool ended;
	struct buffer outgoing, incoming;
	size_t sent, taken;    /* how much of each is done with */
	struct buffer current; /* a copy, as link_read_file() may move `incoming` */

	pthread_mutex_t outgoing_mutex;
	pthread_t heart;
	int patience_seconds; /* 0 unless `heart` runs */
};

struct link *link_open_remote(int fd)
{
	struct link *link = must_alloc(sizeof(*link));

	link->fd = fd;
	pthread_mutex_init(&link->outgoing_mutex, NULL);
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	return link;
}

struct error *link_open_local(const struct buffer *image, struct link **link)
{
	int ends[2];
	pid_t core;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || (core = fork()) < 0)
		return error_from_errno("cannot start the process that loads the module");
	if (core == 0) {
		close(ends[0]);
		_exit(core_serve_parent(ends[1], image));
	}
	close(ends[1]);
	*link = link_open_remote(ends[0]);
	(*link)->core = core;
	return NULL;
}

void link_close(struct link *link)
{
	if (link->patience_seconds && !pthread_cancel(link->heart))
		pthread_join(link->heart, NULL);
	close(link->fd);
	while (link->core && waitpid(link->core, NULL, 0) < 0 && errno == EINTR)
		;
	buffer_free(&link->outgoing);
	buffer_free(&link->incoming);
	buffer_free(&link->current);
	free(link);
}

bool link_is_local(const struct link *link)
{
	return link->core;
}

static void send_some(struct link *link)
{
	while (link->sent < link->outgoing.length) {
		ssize_t count = write(link->fd, link->outgoing.bytes + link->sent,
				      link->outgoing.length - link->sent);

		if (count < 0 && (errno == EAGAIN || errno == EINTR))
			return;
		if (count < 0)
			break; /* reading will tell why */
		link->sent += count;
	}
	buffer_free(&link->outgoing);
	link->sent = 0;
}

static void receive_some(struct link *link)
{
	buffer_remove(&link->incoming, 0, link->taken);
	link->taken = 0;

	ssize_t count = read(link->fd, buffer_reserve(&link->incoming, SP_READ_SIZE), SP_READ_SIZE);

	if (count > 0)
		buffer_resize(&link->incoming, link->incoming.length + count);
	else if (count == 0 || (errno != EAGAIN && errno != EINTR))
		link->ended = true;
}

void link_send(struct link *link, sp_u32 type, const void *payload, size_t size)
{
	pthread_mutex_lock(&link->outgoing_mutex);
	record_append(&link->outgoing, type, payload, size);
	send_some(link);
	pthread_mutex_unlock(&link->outgoing_mutex);
}

/* The service itself may wait for as long as it likes, as on a pager that reads its output. */
static void *send_heartbeats(void *argument)
{
	struct link *link = argument;
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	for (;;) {
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
		link_send(link, STREAM_ALIVE, &link->patience_seconds, sizeof(int));
		pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
		poll(NULL, 0, link->patience_seconds * (1000 / HEARTBEATS));
	}
	return NULL;
}

struct error *link_keep_alive(struct link *link, int seconds)
{
	link->patience_seconds = seconds;
	errno = pthread_create(&link->heart, NULL, send_heartbeats, link);
	if (!errno)
		return NULL;
	link->patience_seconds = 0;
	return error_from_errno("cannot start a thread");
}

struct pollfd link_poll_request(struct link *link)
{
	pthread_mutex_lock(&link->outgoing_mutex);

	bool has_outgoing = link->outgoing.length;

	pthread_mutex_unlock(&link->outgoing_mutex);
	return (struct pollfd){ link->fd, has_outgoing ? POLLIN | POLLOUT : POLLIN, 0 };
}

bool link_exchange(struct link *link)
{
	pthread_mutex_lock(&link->outgoing_mutex);
	send_some(link);
	pthread_mutex_unlock(&link->outgoing_mutex);
	receive_some(link);
	return !link->ended;
}

/* The record that starts `offset` bytes into what has not been taken, if all of it is here. */
static const struct sp_record *peek(const struct link *link, size_t offset)
{
	size_t available = link->incoming.length - link->taken - offset;
	const struct sp_record *record;

	if (available < sizeof(*record))
		return NULL;
	record = (const struct sp_record *)(link->incoming.bytes + link->taken + offset);
	return SP_RECORD_SPAN(record->size) <= available ? record : NULL;
}

const struct sp_record *link_next(struct link *link)
{
	const struct sp_record *record = peek(link, 0);

	if (!record)
		return NULL;
	link->taken += SP_RECORD_SPAN(record->size);
	/* Text is most of the stream, and handling it reads no file. */
	if (record->type == SP_RECORD_TEXT)
		return record;
	buffer_resize(&link->current, 0);
	buffer_append(&link->current, record, sizeof(*record) + record->size);
	return (const struct sp_record *)link->current.bytes;
}

/* Waits for a record of `type`, leaving those before it in place. */
static const struct sp_record *await(struct link *link, sp_u32 type)
{
	for (size_t offset = 0;;) {
		const struct sp_record *record = peek(link, offset);
		struct pollfd request = link_poll_request(link);

		if (record && record->type == type)
			return record;
		if (record) {
			offset += SP_RECORD_SPAN(record->size);
			continue;
		}
		poll(&request, 1, -1);
		if (!link_exchange(link))
			return NULL;
	}
}

struct error *link_read_file(struct link *link, const char *path, struct buffer *contents)
{
	int code = EPIPE;

	link_send(link, STREAM_READ_FILE, path, strlen(path));

	const struct sp_record *answer = await(link, STREAM_FILE);

	if (answer && answer->size >= sizeof(code)) {
		memcpy(&code, answer->payload, sizeof(code));
		buffer_append(contents, answer->payload + sizeof(code),
			      answer->size - sizeof(code));
		buffer_remove(&link->incoming, (const char *)answer - link->incoming.bytes,
			      SP_RECORD_SPAN(answer->size));
	}
	errno = code;
	return code ? error_from_errno("cannot read '%s' on the traced machine", path) : NULL;
}
