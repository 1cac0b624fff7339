// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The supervisor is the agent's first process. It forks the worker and loads the module. When the
 * worker exits, for whatever reason, it unloads the module, which cannot unload itself.
 */
#include "loader/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/command_line.h"
#include "lib/util/file.h"
#include "loader/agent/loader.h"
#include "loader/agent/stream.h"
#include "loader/agent/worker.h"

struct image {
	const char *bytes;
	size_t size;
};

/* The front end handles signals. They are blocked, not ignored, so that -c can easily undo it. */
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

static bool receive_image(struct buffer *storage, struct image *image)
{
	const struct sp_record *record = stream_receive(storage);

	if (!record || record->type != STREAM_IMAGE)
		return false;
	*image = (struct image){ record->payload, record->size };
	return true;
}

/* Forks the worker. It waits for a byte on *go, and exits if the pipe is closed instead. */
static pid_t start_worker(const char *name, const struct command_line *command, bool relay, int *go)
{
	int ends[2], control;
	char byte;

	if (pipe2(ends, O_CLOEXEC))
		return -1;

	pid_t worker = fork();

	*go = ends[1];
	if (worker != 0) {
		close(ends[0]);
		return worker;
	}
	close(ends[1]);
	if (read(ends[0], &byte, 1) != 1)
		_exit(0);
	close(ends[0]);

	struct error *error = loader_open_control(name, &control);

	if (!error)
		worker_run(control, command, relay);
	stream_send_error(error);
	_exit(0);
}

/* Clears *intact if the worker failed, since it may then have sent only part of a record. */
static struct error *supervise(const char *name, const struct image *image,
			       const struct command_line *command, bool relay, bool *intact)
{
	int go = -1, status = -1;
	pid_t worker = start_worker(name, command, relay, &go);

	if (worker < 0)
		return error_from_errno("cannot start a process");
	/* Before loading, get out of reach of signals sent to staprun's name or process group. */
	prctl(PR_SET_NAME, "spile-guardian");
	setsid();

	struct error *error = loader_load(name, image->bytes, image->size);

	if (!error)
		write_all(go, "", 1);
	close(go);
	TEMP_FAILURE_RETRY(waitpid(worker, &status, 0));
	*intact = status == 0;
	if (error)
		return error;
	error = loader_unload(name);
	/* Only now, because it lists /proc, which is slow on a machine with many processes. */
	loader_remove_stale("*");
	return error;
}

static bool run(const char *const fields[LOAD_FIELDS], const struct image *image, bool relay)
{
	struct command_line command = { 0 };
	bool intact = true;
	struct error *error =
		loader_check_kernel(fields[LOAD_NAME], fields[LOAD_RELEASE], fields[LOAD_BUILD_ID]);

	if (!error && *fields[LOAD_COMMAND])
		error = command_line_parse(&command, fields[LOAD_COMMAND]);
	if (!error)
		error = supervise(fields[LOAD_NAME], image, &command, relay, &intact);
	command_line_free(&command);
	if (error && intact)
		stream_send_error(error);
	else
		error_report(error);
	return intact;
}

/* `image` is empty if the front end is remote, which then sends it. */
static int serve(int input, int output, struct image image)
{
	AUTO_BUFFER struct buffer field_storage = { 0 };
	AUTO_BUFFER struct buffer image_storage = { 0 };
	const char *fields[LOAD_FIELDS];
	bool is_remote = !image.bytes;

	block_signals();
	stream_open(input, output);
	if (!receive_fields(&field_storage, fields) ||
	    (is_remote && !receive_image(&image_storage, &image)) ||
	    !run(fields, &image, is_remote))
		return 1;
	stream_send(STREAM_DONE, NULL, 0);
	return 0;
}

int agent_serve_parent(int fd, const struct buffer *image)
{
	return serve(fd, fd, (struct image){ image->bytes, image->length });
}

int agent_serve_standard_streams(void)
{
	/* The stream moves aside, so that no child can inherit it. */
	int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (input < 0 || output < 0 || null < 0 || dup2(null, STDIN_FILENO) < 0 ||
	    dup2(null, STDOUT_FILENO) < 0)
		return error_report(error_from_errno("cannot set up the standard streams"));
	return serve(input, output, (struct image){ 0 });
}
