// SPDX-License-Identifier: GPL-2.0-or-later
/* The recorder's clients. Even the command that starts a recorder is one, until arming is over. */
#include "runtime/staprun/flight/flight.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/running_kernel.h"
#include "runtime/staprun/branch.h"
#include "runtime/staprun/core/loader.h"
#include "runtime/staprun/flight/recorder.h"
#include "runtime/staprun/flight/sockets.h"
#include "runtime/staprun/module/link.h"
#include "runtime/staprun/module/module_file.h"
#include "runtime/staprun/output.h"
#include "runtime/staprun/signals.h"

enum outcome {
	UNDECIDED,
	DETACHED,
	ENDED,
};

struct visit {
	const struct run_options *options;
	const char *name;
	struct link *link;
	struct output output;
	sp_u32 request; /* what it asks for next */
	bool has_stopped;
	enum outcome outcome;
	int status;
};

static void give_up(struct visit *visit, struct error *error)
{
	visit->status = error_report(error);
	visit->outcome = ENDED;
}

static void take_record(struct visit *visit, const struct sp_record *record)
{
	switch (record->type) {
	case FLIGHT_OUTPUT:
		buffer_append(&visit->output.pending, record->payload, record->size);
		output_flush(&visit->output);
		break;
	case FLIGHT_MESSAGES:
		write_all(STDERR_FILENO, record->payload, record->size);
		break;
	case FLIGHT_WARNING:
		if (!visit->options->no_warnings)
			error_warn(error_new("%s", record->payload));
		break;
	case FLIGHT_ARMED:
		visit->outcome = visit->has_stopped ? UNDECIDED : DETACHED;
		break;
	case FLIGHT_ENDED:
		visit->status = (unsigned char)record->payload[0];
		visit->outcome = ENDED;
		break;
	default:
		give_up(visit,
			error_advise(error_new("another staprun is attached to %s", visit->name),
				     "end that one, or detach it with Ctrl-\\"));
	}
	if (visit->output.failure)
		visit->outcome = DETACHED;
	if (visit->outcome == UNDECIDED)
		link_send(visit->link, visit->request, NULL, 0);
}

/* Losing the terminal is no reason to end a script that was meant to run without one. */
static void heed_signal(struct visit *visit)
{
	int number = stop_signal_number();

	if (number == SIGQUIT || number == SIGHUP || number == SIGALRM) {
		visit->outcome = DETACHED;
	} else if (number && !visit->has_stopped) {
		link_send(visit->link, FLIGHT_STOP, NULL, 0);
		visit->has_stopped = true;
		visit->request = FLIGHT_TAKE;
	}
}

static void converse(struct visit *visit, int signal_fd)
{
	link_send(visit->link, visit->request, NULL, 0);
	while (visit->outcome == UNDECIDED) {
		struct pollfd watched[] = {
			{ visit->has_stopped ? -1 : signal_fd, POLLIN, 0 },
			link_poll_request(visit->link),
		};

		poll(watched, COUNT_OF(watched), -1);

		bool is_connected = link_exchange(visit->link);
		const struct sp_record *record = link_next(visit->link);

		if (record)
			take_record(visit, record);
		else if (!is_connected)
			give_up(visit, error_new("the recorder of %s was killed", visit->name));
		if (visit->outcome == UNDECIDED)
			heed_signal(visit);
	}
}

/* Takes `fd`. */
static void pay_visit(struct visit *visit, int fd, bool deletes)
{
	int signal_fd = -1;
	struct error *error =
		stop_signals_catch(&signal_fd) ?: output_open(&visit->output, visit->options);

	visit->link = link_open_remote(fd);
	visit->has_stopped = deletes;
	if (deletes)
		link_send(visit->link, FLIGHT_DELETE, NULL, 0);
	if (error)
		give_up(visit, error);
	else
		converse(visit, signal_fd);
	link_close(visit->link);
	if (error_report(output_close(&visit->output)))
		visit->status = 1;
}

static void say_how_to_attach(const char *name)
{
	fprintf(stderr, "%s runs on, detached. To attach, type \"%s -A %s\"\n", name,
		program_invocation_short_name, name);
}

_Noreturn static void become_recorder(const struct run_options *options, const char *name,
				      int listener, int client)
{
	int null = open("/dev/null", O_RDWR);

	setsid();
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	close_descriptors_except(listener, client);
	_exit(recorder_run(options, name, listener, client));
}

static struct error *read_name(const char *path, const char **name)
{
	struct module_file module;
	struct error *error = module_file_open(&module, path);

	if (!error)
		*name = arena_strdup(module.name);
	module_file_close(&module);
	return error;
}

int flight_launch(const struct run_options *options)
{
	/* The file of -o is the recorder's to write. */
	struct run_options own = { .no_warnings = options->no_warnings };
	struct visit visit = { .options = &own, .request = FLIGHT_AWAIT_ARMING };
	AUTO_CLOSE int listener = -1;
	int ends[2];
	pid_t recorder;

	if (error_report(read_name(options->module_path, &visit.name)) ||
	    error_report(running_kernel_check_loading()
				 ?: flight_socket_listen(visit.name, &listener)))
		return 1;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || (recorder = fork()) < 0)
		return error_report(error_from_errno("cannot start the recorder"));
	if (recorder == 0)
		become_recorder(options, visit.name, listener, ends[1]);
	close(ends[1]);
	pay_visit(&visit, ends[0], false);
	if (visit.outcome == DETACHED && options->mode == RUN_AS_DAEMON)
		printf("%d\n", recorder);
	else if (visit.outcome == DETACHED)
		say_how_to_attach(visit.name);
	return visit.status;
}

/* NAME, NAME.ko and a path to that all name the module. */
static const char *name_in(const char *word)
{
	const char *file = basename(word);

	return arena_strndup(file, strcspn(file, "."));
}

int flight_attach(const struct run_options *options)
{
	struct visit visit = { options, name_in(options->module_path), .request = FLIGHT_TAKE };
	int fd;

	if (error_report(flight_socket_connect(visit.name, &fd)))
		return 1;
	if (options->timeout_seconds > 0)
		alarm(options->timeout_seconds);
	pay_visit(&visit, fd, false);
	if (visit.outcome == DETACHED)
		say_how_to_attach(visit.name);
	return visit.status;
}

static int delete_one(const struct run_options *options, const char *name, bool may_be_gone)
{
	struct visit visit = { options, name, .request = FLIGHT_TAKE };
	int fd;
	struct error *error = flight_socket_connect(name, &fd);

	if (!error) {
		pay_visit(&visit, fd, true);
		return visit.status;
	}
	if (error->code == ENOENT)
		flight_socket_remove(name);
	if (error->code != ENOENT || !may_be_gone)
		return error_report(error);
	error_free(error);
	return 0;
}

int flight_delete(const struct run_options *options)
{
	const char *pattern = name_in(options->module_path);
	bool may_be_gone = loader_remove_spent(pattern) || strpbrk(pattern, "*?[");
	string_list names = { 0 };
	int status = error_report(flight_socket_list(pattern, &names));

	if (!status && !names.count)
		return delete_one(options, pattern, may_be_gone);
	vector_each(name, &names)
		status |= delete_one(options, *name, true);
	return status;
}
