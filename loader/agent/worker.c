// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The worker has three threads. One forwards the module's records, one handles the front end's
 * requests, and one watches child processes. The first two must be separate: begin and end probes
 * run inside a write() of the second, and block unless the first drains their output.
 */
#include "loader/agent/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/agent/children.h"
#include "loader/agent/keys.h"
#include "loader/agent/stream.h"

static int control_fd;
static atomic_int timeout_seconds;

static struct error *start_thread(void *(*body)(void *))
{
	pthread_t thread;

	errno = pthread_create(&thread, NULL, body, NULL);
	if (errno)
		return error_from_errno("cannot start a thread");
	pthread_detach(thread);
	return NULL;
}

static void *forward_records(void *unused UNUSED)
{
	static char records[SP_READ_SIZE];

	for (;;) {
		ssize_t count = read(control_fd, records, sizeof(records));

		if (count > 0) {
			stream_forward(records, count);
		} else if (count == 0 || errno != EINTR) {
			stream_send_error(error_from_errno("cannot read the module's output"));
			_exit(1);
		}
	}
}

static void forward_command(const struct sp_record *command)
{
	if (write(control_fd, command, SP_RECORD_SPAN(command->size)) >= 0)
		return;

	struct stream_refusal refusal = { .command = command->type, .code = errno };

	stream_send(STREAM_REFUSED, &refusal, sizeof(refusal));
}

static void send_file(const char *path)
{
	AUTO_BUFFER struct buffer answer = { 0 };
	int code = 0;

	buffer_append(&answer, &code, sizeof(code));

	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0 || !read_to_end(fd, &answer))
		code = errno;
	else if (answer.length > (sp_u32)-1)
		code = EFBIG;
	memcpy(answer.bytes, &code, sizeof(code));
	stream_send(STREAM_FILE, answer.bytes, code ? sizeof(code) : answer.length);
}

/* A dead network does not close the stream, and the other threads may be blocked on it. */
static void *exit_on_timeout(void *unused UNUSED)
{
	size_t arrivals = 0;

	for (int silence = 0; silence < timeout_seconds;) {
		size_t before = arrivals;

		sleep(1);
		arrivals = stream_arrivals();
		silence = arrivals == before ? silence + 1 : 0;
	}
	_exit(1);
}

static void handle_heartbeat(const struct sp_record *heartbeat)
{
	int seconds = 0;

	if (timeout_seconds || heartbeat->size != sizeof(seconds))
		return;
	memcpy(&seconds, heartbeat->payload, sizeof(seconds));
	timeout_seconds = seconds;

	struct error *error = start_thread(exit_on_timeout);

	if (error)
		stream_send_error(error);
}

static void handle_request(const struct sp_record *request)
{
	switch (request->type) {
	case STREAM_RELEASE:
		children_release_command();
		break;
	case STREAM_SYSTEM:
		children_run_shell(request->payload);
		break;
	case STREAM_READ_FILE:
		send_file(request->payload);
		break;
	case STREAM_INPUT:
		children_give_input(request->payload, request->size);
		break;
	case STREAM_KEYS:
		keys_deliver(request);
		break;
	case STREAM_ALIVE:
		handle_heartbeat(request);
		break;
	default:
		forward_command(request);
	}
}

static void *serve_requests(void *unused UNUSED)
{
	AUTO_BUFFER struct buffer storage = { 0 };
	const struct sp_record *request;

	while ((request = stream_receive(&storage)) && request->type != STREAM_QUIT)
		handle_request(request);
	if (!request)
		_exit(1);
	children_stop_watching();
	/* system()'s commands may take long to finish, so keep draining heartbeats. */
	while (timeout_seconds && stream_receive(&storage))
		;
	return NULL;
}

void worker_run(int control, const struct command_line *command, bool relay)
{
	struct error *error = relay ? children_relay() : NULL;
	pid_t pid = 0;
	bool finished = true;

	control_fd = control;
#ifdef M_ARENA_MAX
	/* The threads seldom allocate, and an arena for each would delay its first request. */
	mallopt(M_ARENA_MAX, 1);
#endif
	if (!error && command->program)
		error = children_start_stopped(command, control, &pid);
	if (!error)
		error = start_thread(forward_records);
	if (!error)
		error = start_thread(serve_requests);
	if (error) {
		stream_send_error(error);
	} else {
		stream_send(STREAM_LOADED, &pid, sizeof(pid));
		finished = children_watch();
	}
	if (finished)
		stream_seal();
	_exit(!finished);
}
