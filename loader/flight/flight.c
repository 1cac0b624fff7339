// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The recorder's clients. The command that starts a recorder is one too, until the probes are
 * armed.
 */
#include "loader/flight/flight.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/running_kernel.h"
#include "loader/child_session.h"
#include "loader/agent/loader.h"
#include "loader/flight/recorder.h"
#include "loader/flight/sockets.h"
#include "loader/module/transport.h"
#include "loader/module/module_file.h"
#include "loader/output.h"
#include "loader/signals.h"

enum state {
	ATTACHED,
	DETACHED,
	ENDED,
};

struct client {
	const struct run_options *options;
	const char *name;
	struct transport *transport;
	struct output output;
	sp_u32 request; /* the next one to send */
	bool has_stopped;
	enum state state;
	int status;
};

static void fail(struct client *client, struct error *error)
{
	client->status = error_report(error);
	client->state = ENDED;
}

static void handle_record(struct client *client, const struct sp_record *record)
{
	switch (record->type) {
	case FLIGHT_OUTPUT:
		buffer_append(&client->output.pending, record->payload, record->size);
		output_flush(&client->output);
		break;
	case FLIGHT_MESSAGES:
		write_all(STDERR_FILENO, record->payload, record->size);
		break;
	case FLIGHT_WARNING:
		if (!client->options->no_warnings)
			error_warn(error_new("%s", record->payload));
		break;
	case FLIGHT_ARMED:
		client->state = client->has_stopped ? ATTACHED : DETACHED;
		break;
	case FLIGHT_ENDED:
		client->status = (unsigned char)record->payload[0];
		client->state = ENDED;
		break;
	default:
		fail(client,
		     error_advise(error_new("another staprun is attached to %s", client->name),
				  "end that one, or detach it with Ctrl-\\"));
	}
	if (client->output.failure)
		client->state = DETACHED;
	if (client->state == ATTACHED)
		transport_send(client->transport, client->request, NULL, 0);
}

/* A hangup only detaches, since the script is meant to run without a terminal. */
static void handle_signal(struct client *client)
{
	int number = stop_signal_number();

	if (number == SIGQUIT || number == SIGHUP || number == SIGALRM) {
		client->state = DETACHED;
	} else if (number && !client->has_stopped) {
		transport_send(client->transport, FLIGHT_STOP, NULL, 0);
		client->has_stopped = true;
		client->request = FLIGHT_TAKE;
	}
}

static void exchange_records(struct client *client, int signal_fd)
{
	transport_send(client->transport, client->request, NULL, 0);
	while (client->state == ATTACHED) {
		struct pollfd watched[] = {
			{ client->has_stopped ? -1 : signal_fd, POLLIN, 0 },
			transport_poll_request(client->transport),
		};

		poll(watched, COUNT_OF(watched), -1);
		if (switch_signal_take())
			output_switch(&client->output);

		bool is_connected = transport_exchange(client->transport);
		const struct sp_record *record = transport_next(client->transport);

		if (record)
			handle_record(client, record);
		else if (!is_connected)
			fail(client, error_new("the recorder of %s was killed", client->name));
		if (client->state == ATTACHED)
			handle_signal(client);
	}
}

/* Closes `fd`. */
static void run_client(struct client *client, int fd, bool deletes)
{
	int signal_fd = -1;
	struct error *error =
		stop_signals_catch(&signal_fd) ?: output_open(&client->output, client->options);

	client->transport = transport_open_remote(fd);
	client->has_stopped = deletes;
	if (deletes)
		transport_send(client->transport, FLIGHT_DELETE, NULL, 0);
	if (error)
		fail(client, error);
	else
		exchange_records(client, signal_fd);
	transport_close(client->transport);
	if (!output_close(&client->output))
		client->status = 1;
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
	/* The recorder writes the -o file, not this client. */
	struct run_options own = { .no_warnings = options->no_warnings };
	struct client client = { .options = &own, .request = FLIGHT_AWAIT_ARMING };
	AUTO_CLOSE int listener = -1;
	int ends[2];
	pid_t recorder;

	if (error_report(read_name(options->module_path, &client.name)) ||
	    error_report(running_kernel_check_loading()
				 ?: flight_socket_listen(client.name, &listener)))
		return 1;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || (recorder = fork()) < 0)
		return error_report(error_from_errno("cannot start the recorder"));
	if (recorder == 0)
		become_recorder(options, client.name, listener, ends[1]);
	close(ends[1]);
	run_client(&client, ends[0], false);
	if (client.state == DETACHED && options->mode == RUN_AS_DAEMON)
		printf("%d\n", recorder);
	else if (client.state == DETACHED)
		say_how_to_attach(client.name);
	return client.status;
}

/* NAME, NAME.ko and a path to that all name the module. */
static const char *name_in(const char *word)
{
	const char *file = basename(word);

	return arena_strndup(file, strcspn(file, "."));
}

int flight_attach(const struct run_options *options)
{
	struct client client = { options, name_in(options->module_path), .request = FLIGHT_TAKE };
	int fd;

	if (error_report(flight_socket_connect(client.name, &fd)))
		return 1;
	if (options->timeout_seconds > 0)
		alarm(options->timeout_seconds);
	run_client(&client, fd, false);
	if (client.state == DETACHED)
		say_how_to_attach(client.name);
	return client.status;
}

static int delete_one(const struct run_options *options, const char *name, bool may_be_gone)
{
	struct client client = { options, name, .request = FLIGHT_TAKE };
	int fd;
	struct error *error = flight_socket_connect(name, &fd);

	if (!error) {
		run_client(&client, fd, true);
		return client.status;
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
	bool may_be_gone = loader_remove_stale(pattern) || strpbrk(pattern, "*?[");
	string_list names = { 0 };
	int status = error_report(flight_socket_list(pattern, &names));

	if (!status && !names.count)
		return delete_one(options, pattern, may_be_gone);
	vector_each(name, &names)
		status |= delete_one(options, *name, true);
	return status;
}
