// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The newest output is kept here and not in the module, so that a detached script still has a
 * staprun: one that gives it tables for programs that start later, and names their frames while
 * the files exist. With nobody attached the oldest output is overwritten; otherwise it waits.
 */
#include "runtime/staprun/flight/recorder.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <syslog.h>

#include "lib/util/cleanup.h"
#include "runtime/staprun/branch.h"
#include "runtime/staprun/flight/backlog.h"
#include "runtime/staprun/flight/sockets.h"
#include "runtime/staprun/module/link.h"
#include "runtime/staprun/signals.h"

#define DEFAULT_CAPACITY (8 << 20)
#define MESSAGES_CAPACITY (256 << 10) /* apart, so that output cannot overwrite an error */
#define BATCH_SIZE (128 << 10)

struct client {
	struct link *link; /* NULL if there is none */
	sp_u32 request;	   /* the latest, or 0 */
	bool is_waiting, has_batch, deletes;
};

struct recorder {
	const char *name;
	size_t capacity;
	struct branch run;
	struct backlog output, messages;
	struct buffer batch; /* sent, or to be sent again */
	sp_u32 batch_type;   /* 0 if there is none */
	struct client client;
	bool is_stopping, is_done;
};

enum watched {
	WATCH_CLIENT = BRANCH_PIPES,
	WATCH_LISTENER,
	WATCH_SIGNALS,
	WATCHED,
};

static void stop(struct recorder *recorder)
{
	if (!recorder->is_stopping)
		branch_signal(&recorder->run, SIGTERM);
	recorder->is_stopping = true;
}

static void take_request(struct recorder *recorder, sp_u32 type)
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

static void hear_client(struct recorder *recorder)
{
	struct link *link = recorder->client.link;
	bool is_connected = link_exchange(link);

	for (const struct sp_record *record; (record = link_next(link));)
		take_request(recorder, record->type);
	if (is_connected)
		return;
	link_close(link);
	recorder->client = (struct client){ 0 };
}

static void admit_client(struct recorder *recorder, int listener)
{
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	struct link *link = fd < 0 ? NULL : link_open_remote(fd);

	if (link && recorder->client.link) {
		link_send(link, FLIGHT_BUSY, NULL, 0);
		link_close(link);
	} else if (link) {
		recorder->client.link = link;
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
	keep_text(&recorder->output, &recorder->run.text[BRANCH_OUTPUT]);
	keep_text(&recorder->messages, &recorder->run.text[BRANCH_MESSAGES]);
	if (has_reader(recorder))
		return;
	backlog_trim(&recorder->output, recorder->client.deletes ? 0 : recorder->capacity);
	backlog_trim(&recorder->messages, MESSAGES_CAPACITY);
}

static sp_u32 confess(struct recorder *recorder, struct backlog *backlog, const char *fate)
{
	buffer_printf(&recorder->batch, "%" PRIu64 " lines (%" PRIu64 " bytes) of %s",
		      backlog->dropped.lines, backlog->dropped.bytes, fate);
	backlog->dropped = (struct dropped_text){ 0 };
	return FLIGHT_WARNING;
}

/* Returns its type, or 0 if the client has all that is meant for it. */
static sp_u32 make_batch(struct recorder *recorder, bool with_output)
{
	struct backlog *output = &recorder->output, *messages = &recorder->messages;

	buffer_free(&recorder->batch);
	if (with_output && output->dropped.bytes)
		return confess(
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
		return confess(recorder, messages, "older messages were overwritten");
	backlog_take(messages, BATCH_SIZE, &recorder->batch);
	return recorder->batch.length ? FLIGHT_MESSAGES : 0;
}

static void answer_client(struct recorder *recorder)
{
	struct client *client = &recorder->client;
	const struct branch *run = &recorder->run;
	bool may_leave = client->request == FLIGHT_AWAIT_ARMING && run->is_armed;
	unsigned char status = client->deletes ? 0 : run->status;

	if (!client->is_waiting)
		return;
	if (!recorder->batch_type)
		recorder->batch_type =
			make_batch(recorder, has_reader(recorder) || (!run->pid && !may_leave));
	if (recorder->batch_type) {
		link_send(client->link, recorder->batch_type, recorder->batch.bytes,
			  recorder->batch.length);
		client->has_batch = true;
	} else if (may_leave) {
		link_send(client->link, FLIGHT_ARMED, NULL, 0);
	} else if (!run->pid) {
		/* First, so that the client's next command finds the name free. */
		flight_socket_remove(recorder->name);
		link_send(client->link, FLIGHT_ENDED, &status, sizeof(status));
		recorder->is_done = true;
	} else {
		return;
	}
	client->is_waiting = false;
}

static void take_turn(struct recorder *recorder, int listener, int signal_fd)
{
	struct link *link = recorder->client.link;
	struct pollfd watched[WATCHED] = {
		[WATCH_CLIENT] = link ? link_poll_request(link) : (struct pollfd){ .fd = -1 },
		[WATCH_LISTENER] = { listener, POLLIN, 0 },
		[WATCH_SIGNALS] = { recorder->is_stopping ? -1 : signal_fd, POLLIN, 0 },
	};

	branch_poll_requests(&recorder->run, watched);
	if (has_reader(recorder) && backlog_size(&recorder->output) >= recorder->capacity)
		watched[BRANCH_OUTPUT].fd = -1;
	if (has_reader(recorder) && backlog_size(&recorder->messages) >= MESSAGES_CAPACITY)
		watched[BRANCH_MESSAGES].fd = -1;
	poll(watched, WATCHED, -1);
	branch_read(&recorder->run, watched);
	/* A client that has just gone must not make the next one find the recorder busy. */
	if (watched[WATCH_CLIENT].revents)
		hear_client(recorder);
	else if (watched[WATCH_LISTENER].revents)
		admit_client(recorder, listener);
	if (stop_signal_arrived())
		stop(recorder);
	if (switch_signal_take())
		branch_signal(&recorder->run, SIGUSR2);
	record_text(recorder);
	answer_client(recorder);
}

/* Nobody will come for what is left. */
static void leave_to_syslog(struct recorder *recorder)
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
		.client.link = link_open_remote(client),
	};
	int signal_fd = -1;
	struct error *error =
		branch_start(&recorder.run, options) ?: stop_signals_catch(&signal_fd);

	if (error)
		buffer_printf(&recorder.messages.text, "ERROR: %s\n", error->message);
	error_free(error);
	prctl(PR_SET_NAME, "spile-recorder");
	while (!recorder.is_done) {
		bool lingers = options->mode != RUN_AS_DAEMON && !stop_signal_arrived();

		if (!recorder.run.pid && !recorder.client.link && !lingers) {
			flight_socket_remove(name);
			leave_to_syslog(&recorder);
			break;
		}
		take_turn(&recorder, listener, signal_fd);
	}
	return recorder.run.status;
}
