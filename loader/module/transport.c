// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes never block, since the agent may itself be blocked until we read. Only the heartbeat
 * thread runs concurrently with the caller; outgoing_mutex protects `outgoing` and `sent`.
 */
#include "loader/module/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "loader/agent/agent.h"
#include "loader/agent/stream.h"

#define HEARTBEATS 4 /* for each timeout period */

struct transport {
	int fd;
	pid_t agent; /* 0 if it is on another machine */
	bool ended;
	struct buffer outgoing, incoming;
	size_t sent, taken;    /* bytes of each that have been consumed */
	struct buffer current; /* a copy, as transport_read_file() may move `incoming` */

	pthread_mutex_t outgoing_mutex;
	pthread_t heartbeat_thread;
	int timeout_seconds; /* 0 unless `heartbeat_thread` runs */
};

struct transport *transport_open_remote(int fd)
{
	struct transport *transport = must_alloc(sizeof(*transport));

	transport->fd = fd;
	pthread_mutex_init(&transport->outgoing_mutex, NULL);
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	return transport;
}

struct error *transport_open_local(const struct buffer *image, struct transport **transport)
{
	int ends[2];
	pid_t agent;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || (agent = fork()) < 0)
		return error_from_errno("cannot start the process that loads the module");
	if (agent == 0) {
		close(ends[0]);
		_exit(agent_serve_parent(ends[1], image));
	}
	close(ends[1]);
	*transport = transport_open_remote(ends[0]);
	(*transport)->agent = agent;
	return NULL;
}

void transport_close(struct transport *transport)
{
	if (transport->timeout_seconds && !pthread_cancel(transport->heartbeat_thread))
		pthread_join(transport->heartbeat_thread, NULL);
	close(transport->fd);
	while (transport->agent && waitpid(transport->agent, NULL, 0) < 0 && errno == EINTR)
		;
	buffer_free(&transport->outgoing);
	buffer_free(&transport->incoming);
	buffer_free(&transport->current);
	free(transport);
}

bool transport_is_local(const struct transport *transport)
{
	return transport->agent;
}

static void send_some(struct transport *transport)
{
	while (transport->sent < transport->outgoing.length) {
		ssize_t count = write(transport->fd, transport->outgoing.bytes + transport->sent,
				      transport->outgoing.length - transport->sent);

		if (count < 0 && (errno == EAGAIN || errno == EINTR))
			return;
		if (count < 0)
			break; /* the next read reports the error */
		transport->sent += count;
	}
	buffer_free(&transport->outgoing);
	transport->sent = 0;
}

static void receive_some(struct transport *transport)
{
	buffer_remove(&transport->incoming, 0, transport->taken);
	transport->taken = 0;

	ssize_t count = read(transport->fd, buffer_reserve(&transport->incoming, SP_READ_SIZE),
			     SP_READ_SIZE);

	if (count > 0)
		buffer_resize(&transport->incoming, transport->incoming.length + count);
	else if (count == 0 || (errno != EAGAIN && errno != EINTR))
		transport->ended = true;
}

void transport_send(struct transport *transport, sp_u32 type, const void *payload, size_t size)
{
	pthread_mutex_lock(&transport->outgoing_mutex);
	record_append(&transport->outgoing, type, payload, size);
	send_some(transport);
	pthread_mutex_unlock(&transport->outgoing_mutex);
}

/* A thread of its own, because the front end may block indefinitely, as on a pager. */
static void *send_heartbeats(void *argument)
{
	struct transport *transport = argument;
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	for (;;) {
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
		transport_send(transport, STREAM_ALIVE, &transport->timeout_seconds, sizeof(int));
		pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
		poll(NULL, 0, transport->timeout_seconds * (1000 / HEARTBEATS));
	}
	return NULL;
}

struct error *transport_keep_alive(struct transport *transport, int seconds)
{
	transport->timeout_seconds = seconds;
	errno = pthread_create(&transport->heartbeat_thread, NULL, send_heartbeats, transport);
	if (!errno)
		return NULL;
	transport->timeout_seconds = 0;
	return error_from_errno("cannot start a thread");
}

struct pollfd transport_poll_request(struct transport *transport)
{
	pthread_mutex_lock(&transport->outgoing_mutex);

	bool has_outgoing = transport->outgoing.length;

	pthread_mutex_unlock(&transport->outgoing_mutex);
	return (struct pollfd){ transport->fd, has_outgoing ? POLLIN | POLLOUT : POLLIN, 0 };
}

bool transport_exchange(struct transport *transport)
{
	pthread_mutex_lock(&transport->outgoing_mutex);
	send_some(transport);
	pthread_mutex_unlock(&transport->outgoing_mutex);
	receive_some(transport);
	return !transport->ended;
}

/* The record that starts `offset` bytes into what has not been taken, if all of it is here. */
static const struct sp_record *peek(const struct transport *transport, size_t offset)
{
	size_t available = transport->incoming.length - transport->taken - offset;
	const struct sp_record *record;

	if (available < sizeof(*record))
		return NULL;
	record = (const struct sp_record *)(transport->incoming.bytes + transport->taken + offset);
	return SP_RECORD_SPAN(record->size) <= available ? record : NULL;
}

const struct sp_record *transport_next(struct transport *transport)
{
	const struct sp_record *record = peek(transport, 0);

	if (!record)
		return NULL;
	transport->taken += SP_RECORD_SPAN(record->size);
	/* Text is most of the stream, and handling it reads no file. */
	if (record->type == SP_RECORD_TEXT)
		return record;
	buffer_resize(&transport->current, 0);
	buffer_append(&transport->current, record, sizeof(*record) + record->size);
	return (const struct sp_record *)transport->current.bytes;
}

/* Waits for a record of `type`, leaving those before it in place. */
static const struct sp_record *await(struct transport *transport, sp_u32 type)
{
	for (size_t offset = 0;;) {
		const struct sp_record *record = peek(transport, offset);
		struct pollfd request = transport_poll_request(transport);

		if (record && record->type == type)
			return record;
		if (record) {
			offset += SP_RECORD_SPAN(record->size);
			continue;
		}
		poll(&request, 1, -1);
		if (!transport_exchange(transport))
			return NULL;
	}
}

struct error *transport_read_file(struct transport *transport, const char *path,
				  struct buffer *contents)
{
	int code = EPIPE;

	transport_send(transport, STREAM_READ_FILE, path, strlen(path));

	const struct sp_record *answer = await(transport, STREAM_FILE);

	if (answer && answer->size >= sizeof(code)) {
		memcpy(&code, answer->payload, sizeof(code));
		buffer_append(contents, answer->payload + sizeof(code),
			      answer->size - sizeof(code));
		buffer_remove(&transport->incoming,
			      (const char *)answer - transport->incoming.bytes,
			      SP_RECORD_SPAN(answer->size));
	}
	errno = code;
	return code ? error_from_errno("cannot read '%s' on the traced machine", path) : NULL;
}
