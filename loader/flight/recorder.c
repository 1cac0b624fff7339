// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The newest output is kept in this process and not in the module. A detached script thus still has
 * a front end, which uploads tables for programs that start later and names their frames while the
 * files exist. With no client attached, the oldest output is overwritten; with one, the script's
 * output blocks instead.
 */
#include "loader/flight/recorder.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <syslog.h>

#include "lib/util/cleanup.h"
#include "loader/child_session.h"
#include "loader/flight/backlog.h"
#include "loader/flight/sockets.h"
#include "loader/module/transport.h"
#include "loader/signals.h"

#define DEFAULT_CAPACITY (8 << 20)
#define MESSAGES_CAPACITY (256 << 10) /* separate, so that output cannot overwrite an error */
#define BATCH_SIZE (128 << 10)

struct client {
	struct transport *transport; /* NULL if there is none */
	sp_u32 request;		     /* the latest, or 0 */
	bool is_waiting, has_batch, deletes;
};

struct recorder {
	const char *name;
	size_t capacity;
	struct child_session run;
	struct backlog output, messages;
	struct buffer batch; /* sent, or to be sent again */
	sp_u32 batch_type;   /* 0 if there is none */
	struct client client;
	bool is_stopping, is_done;
};

enum watched {
	WATCH_CLIENT = CHILD_SESSION_PIPES,
	WATCH_LISTENER,
	WATCH_SIGNALS,
	WATCHED,
};

static void stop(struct recorder *recorder)
{
	if (!recorder->is_stopping)
		child_session_signal(&recorder->run, SIGTERM);
	recorder->is_stopping = true;
}

static void handle_request(struct recorder *recorder, sp_u32 type)
{
	struct client *client = &recorder->client;

	if (type == FLIGHT_STOP || type == FLIGHT_DELETE) {
		client->deletes = type == FLIGHT_DELETE;
		client->request = FLIGHT_TAKE;
		stop(recorder);
		return;
	}
	if (client->has_batch)
		recorder->batch_type = 0;
	client->has_batch = false;
	client->is_waiting = true;
	client->request = type;
}

static void read_requests(struct recorder *recorder)
{
	struct transport *transport = recorder->client.transport;
	bool is_connected = transport_exchange(transport);

	for (const struct sp_record *record; (record = transport_next(transport));)
		handle_request(recorder, record->type);
	if (is_connected)
		return;
	transport_close(transport);
	recorder->client = (struct client){ 0 };
}

static void accept_client(struct recorder *recorder, int listener)
{
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	struct transport *transport = fd < 0 ? NULL : transport_open_remote(fd);

	if (transport && recorder->client.transport) {
		transport_send(transport, FLIGHT_BUSY, NULL, 0);
		transport_close(transport);
	} else if (transport) {
		recorder->client.transport = transport;
	}
}

static bool has_reader(const struct recorder *recorder)
{
	return recorder->client.request == FLIGHT_TAKE && !recorder->client.deletes;
}

static void keep_text(struct backlog *backlog, struct buffer *text)
{
	buffer_append(&backlog->text, buffer_text(text), text->length);
	buffer_free(text);
}

static void record_text(struct recorder *recorder)
{
	keep_text(&recorder->output, &recorder->run.text[CHILD_SESSION_OUTPUT]);
	keep_text(&recorder->messages, &recorder->run.text[CHILD_SESSION_MESSAGES]);
	if (has_reader(recorder))
		return;
	backlog_trim(&recorder->output, recorder->client.deletes ? 0 : recorder->capacity);
	backlog_trim(&recorder->messages, MESSAGES_CAPACITY);
}

static sp_u32 report_dropped(struct recorder *recorder, struct backlog *backlog, const char *what)
{
	buffer_printf(&recorder->batch, "%" PRIu64 " lines (%" PRIu64 " bytes) of %s",
		      backlog->dropped.lines, backlog->dropped.bytes, what);
	backlog->dropped = (struct dropped_text){ 0 };
	return FLIGHT_WARNING;
}

/* Returns the batch's record type, or 0 if there is nothing to send. */
static sp_u32 make_batch(struct recorder *recorder, bool with_output)
{
	struct backlog *output = &recorder->output, *messages = &recorder->messages;

	buffer_free(&recorder->batch);
	if (with_output && output->dropped.bytes)
		return report_dropped(
			recorder, output,
			recorder->client.deletes
				? "output were never read"
				: "older output were overwritten\n"
				  "  hint: keep more with -s MEGABYTES, or all with -o FILE");
	if (with_output && backlog_size(output)) {
		backlog_take(output, BATCH_SIZE, &recorder->batch);
		return FLIGHT_OUTPUT;
	}
	if (messages->dropped.bytes)
		return report_dropped(recorder, messages, "older messages were overwritten");
	backlog_take(messages, BATCH_SIZE, &recorder->batch);
	return recorder->batch.length ? FLIGHT_MESSAGES : 0;
}

static void answer_client(struct recorder *recorder)
{
	struct client *client = &recorder->client;
	const struct child_session *run = &recorder->run;
	bool may_leave = client->request == FLIGHT_AWAIT_ARMING && run->is_armed;
	unsigned char status = client->deletes ? 0 : run->status;

	if (!client->is_waiting)
		return;
	if (!recorder->batch_type)
		recorder->batch_type =
			make_batch(recorder, has_reader(recorder) || (!run->pid && !may_leave));
	if (recorder->batch_type) {
		transport_send(client->transport, recorder->batch_type, recorder->batch.bytes,
			       recorder->batch.length);
		client->has_batch = true;
	} else if (may_leave) {
		transport_send(client->transport, FLIGHT_ARMED, NULL, 0);
	} else if (!run->pid) {
		/* First, so that the client's next command finds the name free. */
		flight_socket_remove(recorder->name);
		transport_send(client->transport, FLIGHT_ENDED, &status, sizeof(status));
		recorder->is_done = true;
	} else {
		return;
	}
	client->is_waiting = false;
}

static void poll_once(struct recorder *recorder, int listener, int signal_fd)
{
	struct transport *transport = recorder->client.transport;
	struct pollfd watched[WATCHED] = {
		[WATCH_CLIENT] =
			transport ? transport_poll_request(transport) : (struct pollfd){ .fd = -1 },
		[WATCH_LISTENER] = { listener, POLLIN, 0 },
		[WATCH_SIGNALS] = { recorder->is_stopping ? -1 : signal_fd, POLLIN, 0 },
	};

	child_session_poll_requests(&recorder->run, watched);
	if (has_reader(recorder) && backlog_size(&recorder->output) >= recorder->capacity)
		watched[CHILD_SESSION_OUTPUT].fd = -1;
	if (has_reader(recorder) && backlog_size(&recorder->messages) >= MESSAGES_CAPACITY)
		watched[CHILD_SESSION_MESSAGES].fd = -1;
	poll(watched, WATCHED, -1);
	child_session_read(&recorder->run, watched);
	/* Handle a disconnect before a new connection, which would otherwise be refused as busy. */
	if (watched[WATCH_CLIENT].revents)
		read_requests(recorder);
	else if (watched[WATCH_LISTENER].revents)
		accept_client(recorder, listener);
	if (stop_signal_arrived())
		stop(recorder);
	if (switch_signal_take())
		child_session_signal(&recorder->run, SIGUSR2);
	record_text(recorder);
	answer_client(recorder);
}

/* No client will attach again, so what is left goes to syslog. */
static void flush_to_syslog(struct recorder *recorder)
{
	AUTO_BUFFER struct buffer messages = { 0 };

	backlog_trim(&recorder->output, 0);
	if (recorder->output.dropped.bytes)
		syslog(LOG_WARNING, "%s: %" PRIu64 " lines of output were never read",
		       recorder->name, recorder->output.dropped.lines);
	backlog_take(&recorder->messages, SIZE_MAX, &messages);
	for (char *rest = messages.bytes, *line; (line = strsep(&rest, "\n"));)
		if (*line)
			syslog(LOG_WARNING, "%s: %s", recorder->name, line);
}

int recorder_run(const struct run_options *options, const char *name, int listener, int client)
{
	struct recorder recorder = {
		.name = name,
		.capacity = options->buffer_size ?: DEFAULT_CAPACITY,
		.client.transport = transport_open_remote(client),
	};
	int signal_fd = -1;
	struct error *error =
		child_session_start(&recorder.run, options) ?: stop_signals_catch(&signal_fd);

	if (error)
		buffer_printf(&recorder.messages.text, "ERROR: %s\n", error->message);
	error_free(error);
	prctl(PR_SET_NAME, "spile-recorder");
	while (!recorder.is_done) {
		bool awaits_client = options->mode != RUN_AS_DAEMON && !stop_signal_arrived();

		if (!recorder.run.pid && !recorder.client.transport && !awaits_client) {
			flight_socket_remove(name);
			flush_to_syslog(&recorder);
			break;
		}
		poll_once(&recorder, listener, signal_fd);
	}
	return recorder.run.status;
}
