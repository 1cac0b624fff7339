// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Three threads: one passes the module's records on, one carries out requests (begin and end
 * probes run inside its writes, while the first reads what they print), and one watches children.
 */
#include "runtime/staprun/core/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "runtime/staprun/core/children.h"
#include "runtime/staprun/core/keys.h"
#include "runtime/staprun/core/stream.h"

static int control_fd;
static atomic_int patience_seconds;

static struct error *start_thread(void *(*body)(void *))
{
	pthread_t thread;

	errno = pthread_create(&thread, NULL, body, NULL);
	if (errno)
		return error_from_errno("cannot start a thread");
	pthread_detach(thread);
	return NULL;
}

static void *pass_records_on(void *unused UNUSED)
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

static void pass_command_on(const struct sp_record *command)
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

/* A network that just falls silent closes no stream, and any other thread may be stuck on it. */
static void *end_after_silence(void *unused UNUSED)
{
	size_t arrivals = 0;

	for (int silence = 0; silence < patience_seconds;) {
		size_t before = arrivals;

		sleep(1);
		arrivals = stream_arrivals();
		silence = arrivals == before ? silence + 1 : 0;
	}
	_exit(1);
}

static void take_heartbeat(const struct sp_record *heartbeat)
{
	int seconds = 0;

	if (patience_seconds || heartbeat->size != sizeof(seconds))
		return;
	memcpy(&seconds, heartbeat->payload, sizeof(seconds));
	patience_seconds = seconds;

	struct error *error = start_thread(end_after_silence);

	if (error)
		stream_send_error(error);
}

static void carry_out(const struct sp_record *request)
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
		take_heartbeat(request);
		break;
	default:
		pass_command_on(request);
	}
}

static void *serve_requests(void *unused UNUSED)
{
	AUTO_BUFFER struct buffer storage = { 0 };
	const struct sp_record *request;

	while ((request = stream_receive(&storage)) && request->type != STREAM_QUIT)
		carry_out(request);
	if (!request)
		_exit(1);
	children_stop_watching();
	/* system()'s commands may take long, and heartbeats must not pile up meanwhile. */
	while (patience_seconds && stream_receive(&storage))
		;
	return NULL;
}

void worker_run(int control, const struct command_line *command, bool relay)
{
	struct error *error = relay ? children_relay() : NULL;
	pid_t pid = 0;
	bool finished = true;

	control_fd = control;
	if (!error && command->program)
		error = children_hold_command(command, control, &pid);
	if (!error)
		error = start_thread(pass_records_on);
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
