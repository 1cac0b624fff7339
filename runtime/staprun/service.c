// SPDX-License-Identifier: GPL-2.0-or-later
/* Each stage of a run is a request to the core or the module, and ends with its answer. */
#include "runtime/staprun/service.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/util/file.h"
#include "runtime/staprun/core/stream.h"
#include "runtime/staprun/output.h"
#include "runtime/staprun/signals.h"
#include "runtime/staprun/stacks/service.h"
#include "runtime/staprun/terminal.h"
#include "runtime/staprun/warnings.h"

#define STACK_RECORDS 0x100
#define FLUSH_SIZE (1 << 20)

enum stage {
	LOADING,
	STARTING,
	RUNNING,
	STOPPING,
	QUITTING,
	DONE,
};

struct service {
	const struct run_options *options;
	const struct module_file *module;
	struct link *link;
	struct stack_service *stacks;
	struct output output;
	enum stage stage;
	bool should_stop;
	bool input_is_wanted;
	bool script_reads_input; /* and then none is relayed to the -c command */
	int status;
};

static void narrate(const struct service *service, const char *event)
{
	if (service->options->verbosity)
		fprintf(stderr, "staprun: %s: %s\n", service->module->name, event);
}

/* Takes `error`, which may be NULL. The output so far comes first. */
static void fail(struct service *service, struct error *error)
{
	if (!error)
		return;
	output_flush(&service->output);
	error_report(error);
	service->status = 1;
	service->should_stop = true;
}

static void warn(struct service *service, const char *text)
{
	if (service->options->no_warnings || !warning_is_new(text))
		return;
	output_flush(&service->output);
	error_warn(error_new("%s", text));
}

static void request(struct service *service, sp_u32 type, enum stage next)
{
	link_send(service->link, type, NULL, 0);
	service->stage = next;
}

static void send_module(struct service *service)
{
	const struct module_file *module = service->module;
	const char *fields[LOAD_FIELDS] = {
		[LOAD_NAME] = module->name,
		[LOAD_RELEASE] = module_file_info(module, "kernel_release", NULL),
		[LOAD_BUILD_ID] = module_file_info(module, "kernel_build_id", NULL),
		[LOAD_COMMAND] = service->options->command,
	};
	AUTO_BUFFER struct buffer payload = { 0 };

	for (int i = 0; i < LOAD_FIELDS; i++) {
		buffer_puts(&payload, fields[i] ? fields[i] : "");
		buffer_putc(&payload, '\0');
	}
	link_send(service->link, STREAM_LOAD, payload.bytes, payload.length);
	if (!link_is_local(service->link))
		link_send(service->link, STREAM_IMAGE, module->image.bytes, module->image.length);
}

static struct error *open_stacks(struct service *service, int target_pid)
{
	const struct run_options *options = service->options;
	static struct stack_options stack_options;

	if (!module_file_needs(service->module, "stack"))
		return NULL;
	stack_options = (struct stack_options){
		.command = options->command,
		.target_pid = target_pid,
		.verbosity = options->verbosity,
		.no_warnings = options->no_warnings,
		.no_on_demand = options->no_on_demand,
		.no_demangle = options->no_demangle,
		.profile_files = options->profile_files,
	};
	return stack_service_open(service->link, service->module, &stack_options, &service->stacks);
}

static void send_time_zone(struct service *service)
{
	struct sp_time_zone zone = { 0 };
	time_t now = time(NULL);
	struct tm local;

	if (!module_file_needs(service->module, "time_zone") || !localtime_r(&now, &local))
		return;
	zone.seconds_west = -local.tm_gmtoff;
	snprintf(zone.name, sizeof(zone.name), "%s", local.tm_zone);
	link_send(service->link, SP_COMMAND_SET_TIME_ZONE, &zone, sizeof(zone));
}

static void send_host(struct service *service)
{
	const struct host *host = service->options->host;
	struct sp_host message = { 0 };

	if (!host || !module_file_needs(service->module, "host"))
		return;
	message.index = host->index;
	snprintf(message.url, sizeof(message.url), "%s", host->url);
	link_send(service->link, SP_COMMAND_SET_HOST, &message, sizeof(message));
}

static void on_loaded(struct service *service, int command_pid)
{
	const struct run_options *options = service->options;
	struct sp_configuration configuration = {
		.buffer_size = options->buffer_size,
		.target = command_pid ? command_pid : options->target_pid,
		.flags = command_pid ? SP_TARGET_IS_HELD : 0,
	};

	narrate(service, "loaded");
	if (options->host && options->host->timeout_seconds)
		fail(service, link_keep_alive(service->link, options->host->timeout_seconds));
	fail(service, output_open(&service->output, options));
	if (!service->should_stop) {
		link_send(service->link, SP_COMMAND_CONFIGURE, &configuration,
			  sizeof(configuration));
		for (char **setting = options->settings; *setting; setting++)
			link_send(service->link, SP_COMMAND_SET_GLOBAL, *setting, strlen(*setting));
		send_time_zone(service);
		send_host(service);
		fail(service, open_stacks(service, (int)configuration.target));
	}
	if (service->should_stop)
		request(service, STREAM_QUIT, QUITTING);
	else
		request(service, SP_COMMAND_START, STARTING);
}

static void on_started(struct service *service)
{
	service->stage = RUNNING;
	output_flush(&service->output);
	if (service->options->armed_fd >= 0 && !service->status)
		write_all(service->options->armed_fd, "", 1);
	if (service->should_stop || stop_signal_arrived())
		return;
	narrate(service, "probes are armed");
	if (module_file_needs(service->module, "input")) {
		service->script_reads_input = service->input_is_wanted = true;
		terminal_pass_keys();
	}
	if (service->options->command)
		request(service, STREAM_RELEASE, RUNNING);
	if (service->options->timeout_seconds > 0)
		alarm(service->options->timeout_seconds);
	service->should_stop = service->options->timeout_seconds == 0;
}

static void on_disarmed(struct service *service)
{
	narrate(service, "probes are disarmed");
	if (service->stacks)
		stack_service_settle(service->stacks);
	request(service, SP_COMMAND_FINISH, STOPPING);
}

static void on_command_exit(struct service *service, int status)
{
	char text[128];

	service->should_stop = true;
	/* Ctrl-C reaches the command too; that is no failure of its own. */
	if (status == 0 || stop_signal_arrived())
		return;
	if (WIFSIGNALED(status))
		snprintf(text, sizeof(text), "Child process exited with signal %d (%s)",
			 WTERMSIG(status), strsignal(WTERMSIG(status)));
	else
		snprintf(text, sizeof(text), "Child process exited with status %d",
			 WEXITSTATUS(status));
	warn(service, text);
	service->status = 1;
}

static void on_core_failure(struct service *service, const struct sp_record *record)
{
	struct error *error = error_new("%s", record->payload);
	size_t remedy = strlen(record->payload) + 1;

	if (remedy < record->size && record->payload[remedy])
		error_advise(error, "%s", record->payload + remedy);
	fail(service, error);
}

static void on_refusal(struct service *service, const struct stream_refusal *refusal)
{
	/* The first refusal explains those that follow. */
	if (service->stage >= QUITTING)
		return;
	errno = refusal->code;
	if (refusal->command == SP_COMMAND_CONFIGURE)
		fail(service, error_advise(error_from_errno("cannot set up the output buffer"),
					   "ask for a smaller one with -s MEGABYTES"));
	else
		fail(service, error_from_errno("the module refused command %#x", refusal->command));
	if (refusal->command < SP_COMMAND_STACKS)
		request(service, STREAM_QUIT, QUITTING);
}

static int number_in(const struct sp_record *record)
{
	int number = 0;

	memcpy(&number, record->payload, record->size < sizeof(number) ? 0 : sizeof(number));
	return number;
}

static void on_core_record(struct service *service, const struct sp_record *record)
{
	switch (record->type) {
	case STREAM_LOADED:
		on_loaded(service, number_in(record));
		break;
	case STREAM_FAILED:
		on_core_failure(service, record);
		break;
	case STREAM_REFUSED:
		if (record->size == sizeof(struct stream_refusal))
			on_refusal(service, (const struct stream_refusal *)record->payload);
		break;
	case STREAM_WANTS_INPUT:
		if (service->script_reads_input)
			link_send(service->link, STREAM_INPUT, NULL, 0);
		else
			service->input_is_wanted = true;
		break;
	case STREAM_KEYS_TAKEN:
		service->input_is_wanted = true;
		break;
	case STREAM_STDOUT:
	case STREAM_STDERR:
		output_flush(&service->output);
		if (!write_all(record->type == STREAM_STDOUT ? STDOUT_FILENO : STDERR_FILENO,
			       record->payload, record->size))
			service->should_stop = true;
		break;
	case STREAM_EXITED:
		on_command_exit(service, number_in(record));
		break;
	case STREAM_DONE:
		service->stage = DONE;
		break;
	default:
		fail(service, error_new("the loader sent an unknown record, %#x", record->type));
	}
}

static void on_module_record(struct service *service, const struct sp_record *record)
{
	switch (record->type) {
	case SP_RECORD_TEXT:
		buffer_append(&service->output.pending, record->payload, record->size);
		break;
	case SP_RECORD_WARNING:
		warn(service, record->payload);
		break;
	case SP_RECORD_ERROR:
		/* The module decides whether the run goes on: see MAXERRORS. */
		output_flush(&service->output);
		error_report(error_new("%s", record->payload));
		service->status = 1;
		break;
	case SP_RECORD_SYSTEM:
		output_flush(&service->output);
		link_send(service->link, STREAM_SYSTEM, record->payload, record->size);
		break;
	case SP_RECORD_SWITCH_FILE:
		output_switch(&service->output);
		break;
	case SP_RECORD_STARTED:
		on_started(service);
		break;
	case SP_RECORD_EXIT_REQUESTED:
		service->should_stop = true;
		break;
	case SP_RECORD_DISARMED:
		on_disarmed(service);
		break;
	case SP_RECORD_FINISHED:
		request(service, STREAM_QUIT, QUITTING);
		break;
	default:
		if (service->stacks && record->type - SP_RECORD_STACKS < STACK_RECORDS)
			fail(service, stack_service_record(service->stacks, record,
							   &service->output.pending));
		else
			fail(service,
			     error_new("the module sent an unknown record, %#x", record->type));
	}
}

/* A core on another machine is not trusted to keep the order. */
static bool is_timely(const struct service *service, sp_u32 type)
{
	if (type == STREAM_FAILED || type == STREAM_DONE)
		return true;
	return (type == STREAM_LOADED) == (service->stage == LOADING);
}

static void take_records(struct service *service)
{
	const struct sp_record *record;

	while (service->stage != DONE && (record = link_next(service->link))) {
		if (!is_timely(service, record->type))
			fail(service,
			     error_new("the loader sent record %#x out of turn", record->type));
		else if (record->type >= STREAM_FIRST)
			on_core_record(service, record);
		else if (service->stage < QUITTING)
			on_module_record(service, record);
		if (service->output.pending.length >= FLUSH_SIZE)
			output_flush(&service->output);
	}
	output_flush(&service->output);
}

static void send_keys(struct service *service, const char *bytes, size_t size)
{
	AUTO_BUFFER struct buffer payload = { 0 };

	buffer_append(&payload, service->module->name, strlen(service->module->name) + 1);
	buffer_append(&payload, bytes, size);
	link_send(service->link, STREAM_KEYS, payload.bytes, payload.length);
}

static void relay_input(struct service *service)
{
	char bytes[PIPE_BUF];
	ssize_t count = read(STDIN_FILENO, bytes, sizeof(bytes));

	if (!service->script_reads_input)
		link_send(service->link, STREAM_INPUT, bytes, count > 0 ? count : 0);
	else if (count > 0)
		send_keys(service, bytes, count);
	service->input_is_wanted = false;
}

static void serve(struct service *service, int signal_fd)
{
	narrate(service, "loading");
	send_module(service);
	while (service->stage != DONE) {
		bool relays = service->input_is_wanted && service->stage == RUNNING;
		struct pollfd watched[] = {
			{ relays ? STDIN_FILENO : -1, POLLIN, 0 },
			{ service->should_stop ? -1 : signal_fd, POLLIN, 0 },
			link_poll_request(service->link),
		};

		if (poll(watched, COUNT_OF(watched), -1) > 0 && watched[0].revents)
			relay_input(service);
		if (switch_signal_take())
			output_switch(&service->output);

		bool connected = link_exchange(service->link);

		take_records(service);
		if (stop_signal_arrived() || service->output.failure)
			service->should_stop = true;
		if (service->should_stop && service->stage == RUNNING)
			request(service, SP_COMMAND_DISARM, STOPPING);
		if (!connected && service->stage != DONE) {
			fail(service,
			     error_new(
				     "the process that ran the module ended before the script did"));
			return;
		}
	}
}

int service_run(const struct run_options *options, const struct module_file *module,
		struct link *link)
{
	struct service service = { .options = options, .module = module, .link = link };
	int signal_fd;

	if (error_report(stop_signals_catch(&signal_fd)))
		return 1;
	serve(&service, signal_fd);
	terminal_restore();
	if (service.stacks)
		fail(&service, stack_service_close(service.stacks));
	return error_report(output_close(&service.output)) ? 1 : service.status;
}
