// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The core's first process loads the module, forks the worker that runs it, and unloads it when
 * the worker has gone, whatever the cause. A module cannot unload itself.
 */
#include "runtime/staprun/core/core.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/command_line.h"
#include "runtime/staprun/core/loader.h"
#include "runtime/staprun/core/stream.h"
#include "runtime/staprun/core/worker.h"

/* The service decides what a signal means. Blocking, unlike ignoring, is easy to undo for -c. */
static void block_signals(void)
{
	static const int blocked[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGCHLD };
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < COUNT_OF(blocked); i++)
		sigaddset(&set, blocked[i]);
	sigprocmask(SIG_BLOCK, &set, NULL);
	signal(SIGCHLD, SIG_DFL);
}

static bool receive_fields(struct buffer *storage, const char *fields[LOAD_FIELDS])
{
	const struct sp_record *record = stream_receive(storage);
	size_t offset = 0;

	if (!record || record->type != STREAM_LOAD)
		return false;
	for (int i = 0; i < LOAD_FIELDS; i++) {
		if (offset >= record->size)
			return false;
		fields[i] = record->payload + offset;
		offset += strlen(fields[i]) + 1;
	}
	return true;
}

static struct error *receive_and_load(const char *const fields[LOAD_FIELDS],
				      struct command_line *command)
{
	AUTO_BUFFER struct buffer storage = { 0 };
	const struct sp_record *image = stream_receive(&storage);
	struct error *error;

	if (!image || image->type != STREAM_IMAGE)
		return error_new("the module did not arrive");
	error = loader_check_kernel(fields[LOAD_NAME], fields[LOAD_RELEASE], fields[LOAD_BUILD_ID]);
	if (!error && *fields[LOAD_COMMAND])
		error = command_line_parse(command, fields[LOAD_COMMAND]);
	return error ? error : loader_load(fields[LOAD_NAME], image->payload, image->size);
}

/* False if the worker did not finish its work, and so may have left half a record. */
static bool supervise(const char *name, struct command_line *command, bool relay)
{
	AUTO_CLOSE int control = -1;
	struct error *error = loader_open_control(name, &control);
	pid_t worker = error ? -1 : fork();
	int status;

	if (worker == 0)
		worker_run(control, command, relay);
	if (worker < 0) {
		stream_send_error(error ? error : error_from_errno("cannot start a process"));
		return true;
	}
	cleanup_close(&control);
	/* Out of reach of a signal that is sent to staprun by its name or its process group. */
	prctl(PR_SET_NAME, "spile-guardian");
	setsid();
	while (waitpid(worker, &status, 0) < 0)
		if (errno != EINTR)
			return false;
	return status == 0;
}

static bool serve(const char *const fields[LOAD_FIELDS], bool relay)
{
	struct command_line command = { 0 };
	struct error *error = receive_and_load(fields, &command);
	bool intact = true;

	if (!error) {
		intact = supervise(fields[LOAD_NAME], &command, relay);
		error = loader_unload(fields[LOAD_NAME]);
	}
	command_line_free(&command);
	if (error && intact)
		stream_send_error(error);
	else
		error_report(error);
	return intact;
}

int core_serve(int input, int output, bool relay)
{
	AUTO_BUFFER struct buffer storage = { 0 };
	const char *fields[LOAD_FIELDS];

	block_signals();
	stream_open(input, output);
	if (!receive_fields(&storage, fields) || !serve(fields, relay))
		return 1;
	stream_send(STREAM_DONE, NULL, 0);
	return 0;
}
