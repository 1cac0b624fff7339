// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The state machine of a run. Each stage sends a request to the agent or the module, and ends with
 * the reply.
 */
#include "loader/frontend.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "loader/agent/stream.h"
#include "loader/module/json.h"
#include "loader/output.h"
#include "loader/module/recording.h"
#include "loader/signals.h"
#include "loader/stacks/frontend.h"
#include "loader/terminal.h"
#include "loader/warnings.h"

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

struct frontend {
	const struct run_options *options;
	const struct module_file *module;
	struct transport *transport;
	struct stack_frontend *stacks;
	struct output output;
	struct json_writer json; /* its `output` is NULL without --json */
	enum stage stage;
	bool should_stop;
	bool input_is_wanted;
	bool script_reads_input; /* and then none is relayed to the -c command */
	int status;
};

static void log_stage(const struct frontend *frontend, const char *event)
{
	if (frontend->options->verbosity)
		fprintf(stderr, "staprun: %s: %s\n", frontend->module->name, event);
}

/* Reports and frees `error`, which may be NULL. Pending output is flushed first. */
static void fail(struct frontend *frontend, struct error *error)
{
	if (!error)
		return;
	output_flush(&frontend->output);
	error_report(error);
	frontend->status = 1;
	frontend->should_stop = true;
}

static void warn(struct frontend *frontend, const char *text)
{
	if (frontend->options->no_warnings || !warning_is_new(text))
		return;
	output_flush(&frontend->output);
	if (frontend->json.output)
		json_write_message(&frontend->json, "warning", text);
	else
		error_warn(error_new("%s", text));
}

static void request(struct frontend *frontend, sp_u32 type, enum stage next)
{
	transport_send(frontend->transport, type, NULL, 0);
	frontend->stage = next;
}

static void send_module(struct frontend *frontend)
{
	const struct module_file *module = frontend->module;
	const char *fields[LOAD_FIELDS] = {
		[LOAD_NAME] = module->name,
		[LOAD_RELEASE] = module_file_info(module, "kernel_release", NULL),
		[LOAD_BUILD_ID] = module_file_info(module, "kernel_build_id", NULL),
		[LOAD_COMMAND] = frontend->options->command,
	};
	AUTO_BUFFER struct buffer payload = { 0 };

	for (int i = 0; i < LOAD_FIELDS; i++) {
		buffer_puts(&payload, fields[i] ? fields[i] : "");
		buffer_putc(&payload, '\0');
	}
	transport_send(frontend->transport, STREAM_LOAD, payload.bytes, payload.length);
	if (!transport_is_local(frontend->transport))
		transport_send(frontend->transport, STREAM_IMAGE, module->image.bytes,
			       module->image.length);
}

static struct error *open_stacks(struct frontend *frontend, int target_pid)
{
	const struct run_options *options = frontend->options;
	static struct stack_options stack_options;

	if (!module_needs(frontend->module, SP_CAP_STACK))
		return NULL;
	stack_options = (struct stack_options){
		.command = options->command,
		.target_pid = target_pid,
		.verbosity = options->verbosity,
		.no_warnings = options->no_warnings,
		.no_on_demand = options->no_on_demand,
		.no_demangle = options->no_demangle,
		.no_script_frames = options->no_script_frames,
		.profile_files = options->recording ? &options->recording->files : NULL,
	};
	return stack_frontend_open(frontend->transport, frontend->module, &stack_options,
				   &frontend->stacks);
}

static void send_time_zone(struct frontend *frontend)
{
	struct sp_time_zone zone = { 0 };
	time_t now = time(NULL);
	struct tm local;

	if (!module_needs(frontend->module, SP_CAP_TIME_ZONE) || !localtime_r(&now, &local))
		return;
	zone.seconds_west = -local.tm_gmtoff;
	snprintf(zone.name, sizeof(zone.name), "%s", local.tm_zone);
	transport_send(frontend->transport, SP_COMMAND_SET_TIME_ZONE, &zone, sizeof(zone));
}

static void send_host(struct frontend *frontend)
{
	const struct host *host = frontend->options->host;
	struct sp_host message = { 0 };

	if (!host || !module_needs(frontend->module, SP_CAP_HOST))
		return;
	message.index = host->index;
	snprintf(message.url, sizeof(message.url), "%s", host->url);
	transport_send(frontend->transport, SP_COMMAND_SET_HOST, &message, sizeof(message));
}

static void send_targets(struct frontend *frontend)
{
	const struct targets *targets = &frontend->options->targets;
	const struct sp_target_choice choice = { targets->kind };
	AUTO_BUFFER struct buffer payload = { 0 };

	buffer_append(&payload, &choice, sizeof(choice));
	vector_each(value, &targets->values)
		put_entry(&payload, "", *value);
	transport_send(frontend->transport, SP_COMMAND_CHOOSE_TARGETS, payload.bytes,
		       payload.length);
}

static void on_loaded(struct frontend *frontend, int command_pid)
{
	const struct run_options *options = frontend->options;
	const bool command_is_target = command_pid && !options->targets.values.count;
	struct sp_configuration configuration = {
		.buffer_size = options->buffer_size,
		.target = command_is_target ? command_pid : targets_first_pid(&options->targets),
		.flags = command_is_target ? SP_TARGET_IS_STOPPED : 0,
	};

	log_stage(frontend, "loaded");
	if (options->host && options->host->timeout_seconds)
		fail(frontend,
		     transport_keep_alive(frontend->transport, options->host->timeout_seconds));
	fail(frontend, output_open(&frontend->output, options));
	if (!frontend->should_stop) {
		if (chooses_targets(options))
			send_targets(frontend);
		transport_send(frontend->transport, SP_COMMAND_CONFIGURE, &configuration,
			       sizeof(configuration));
		for (char **setting = options->settings; *setting; setting++)
			transport_send(frontend->transport, SP_COMMAND_SET_GLOBAL, *setting,
				       strlen(*setting));
		send_time_zone(frontend);
		send_host(frontend);
		fail(frontend, open_stacks(frontend, (int)configuration.target));
	}
	if (frontend->should_stop)
		request(frontend, STREAM_QUIT, QUITTING);
	else
		request(frontend, SP_COMMAND_START, STARTING);
}

static void on_started(struct frontend *frontend)
{
	frontend->stage = RUNNING;
	recording_start(frontend->options->recording);
	output_flush(&frontend->output);
	if (frontend->options->armed_fd >= 0 && !frontend->status)
		write_all(frontend->options->armed_fd, "", 1);
	if (frontend->should_stop || stop_signal_arrived())
		return;
	log_stage(frontend, "probes are armed");
	if (module_needs(frontend->module, SP_CAP_INPUT)) {
		frontend->script_reads_input = frontend->input_is_wanted = true;
		terminal_pass_keys();
	}
	if (frontend->options->command)
		request(frontend, STREAM_RELEASE, RUNNING);
	if (frontend->options->timeout_seconds > 0)
		alarm(frontend->options->timeout_seconds);
	frontend->should_stop = frontend->options->timeout_seconds == 0;
}

static void on_disarmed(struct frontend *frontend)
{
	log_stage(frontend, "probes are disarmed");
	recording_finish(frontend->options->recording);
	if (frontend->stacks)
		stack_frontend_finalize(frontend->stacks);
	request(frontend, SP_COMMAND_FINISH, STOPPING);
}

static void on_command_exit(struct frontend *frontend, int status)
{
	char text[128];

	frontend->should_stop = true;
	/* Ctrl-C reaches the command too, and that does not count as its failure. */
	if (status == 0 || stop_signal_arrived())
		return;
	if (WIFSIGNALED(status))
		snprintf(text, sizeof(text), "Child process exited with signal %d (%s)",
			 WTERMSIG(status), strsignal(WTERMSIG(status)));
	else
		snprintf(text, sizeof(text), "Child process exited with status %d",
			 WEXITSTATUS(status));
	warn(frontend, text);
	frontend->status = 1;
}

static void on_agent_failure(struct frontend *frontend, const struct sp_record *record)
{
	struct error *error = error_new("%s", record->payload);
	size_t remedy = strlen(record->payload) + 1;

	if (remedy < record->size && record->payload[remedy])
		error_advise(error, "%s", record->payload + remedy);
	fail(frontend, error);
}

static void on_refusal(struct frontend *frontend, const struct stream_refusal *refusal)
{
	/* The first refusal explains those that follow. */
	if (frontend->stage >= QUITTING)
		return;
	errno = refusal->code;
	if (refusal->command == SP_COMMAND_CONFIGURE)
		fail(frontend, error_advise(error_from_errno("cannot set up the output buffer"),
					    "ask for a smaller one with -s MEGABYTES"));
	else
		fail(frontend,
		     error_from_errno("the module refused command %#x", refusal->command));
	if (refusal->command < SP_COMMAND_STACKS)
		request(frontend, STREAM_QUIT, QUITTING);
}

static int number_in(const struct sp_record *record)
{
	int number = 0;

	memcpy(&number, record->payload, record->size < sizeof(number) ? 0 : sizeof(number));
	return number;
}

static void on_agent_record(struct frontend *frontend, const struct sp_record *record)
{
	switch (record->type) {
	case STREAM_LOADED:
		on_loaded(frontend, number_in(record));
		break;
	case STREAM_FAILED:
		on_agent_failure(frontend, record);
		break;
	case STREAM_REFUSED:
		if (record->size == sizeof(struct stream_refusal))
			on_refusal(frontend, (const struct stream_refusal *)record->payload);
		break;
	case STREAM_WANTS_INPUT:
		if (frontend->script_reads_input)
			transport_send(frontend->transport, STREAM_INPUT, NULL, 0);
		else
			frontend->input_is_wanted = true;
		break;
	case STREAM_KEYS_TAKEN:
		frontend->input_is_wanted = true;
		break;
	case STREAM_STDOUT:
	case STREAM_STDERR:
		output_flush(&frontend->output);
		if (!write_all(record->type == STREAM_STDOUT ? STDOUT_FILENO : STDERR_FILENO,
			       record->payload, record->size))
			frontend->should_stop = true;
		break;
	case STREAM_EXITED:
		on_command_exit(frontend, number_in(record));
		break;
	case STREAM_DONE:
		frontend->stage = DONE;
		break;
	default:
		fail(frontend, error_new("the agent sent an unknown record, %#x", record->type));
	}
}

static void on_module_record(struct frontend *frontend, const struct sp_record *record)
{
	switch (record->type) {
	case SP_RECORD_TEXT:
		if (frontend->json.output)
			json_write_text(&frontend->json, record->payload, record->size);
		else
			buffer_append(&frontend->output.pending, record->payload, record->size);
		break;
	case SP_RECORD_WARNING:
		warn(frontend, record->payload);
		break;
	case SP_RECORD_ERROR:
		/* The module decides whether the run goes on: see MAXERRORS. */
		if (frontend->json.output)
			json_write_message(&frontend->json, "error", record->payload);
		output_flush(&frontend->output);
		error_report(error_new("%s", record->payload));
		frontend->status = 1;
		break;
	case SP_RECORD_SYSTEM:
		output_flush(&frontend->output);
		transport_send(frontend->transport, STREAM_SYSTEM, record->payload, record->size);
		break;
	case SP_RECORD_SWITCH_FILE:
		output_switch(&frontend->output);
		break;
	case SP_RECORD_STARTED:
		on_started(frontend);
		break;
	case SP_RECORD_EXIT_REQUESTED:
		frontend->should_stop = true;
		break;
	case SP_RECORD_DISARMED:
		on_disarmed(frontend);
		break;
	case SP_RECORD_FINISHED:
		request(frontend, STREAM_QUIT, QUITTING);
		break;
	default:
		if (frontend->stacks && record->type - SP_RECORD_STACKS < STACK_RECORDS)
			fail(frontend, stack_frontend_record(frontend->stacks, record,
							     frontend->json.output
								     ? &frontend->json.frames
								     : &frontend->output.pending));
		else if (frontend->json.output && record->type == SP_RECORD_STACK_END)
			json_write_stack(&frontend->json, record->payload);
		else if (frontend->json.output && record->type == SP_RECORD_JSON_LINE)
			json_expect_line(&frontend->json);
		else
			fail(frontend,
			     error_new("the module sent an unknown record, %#x", record->type));
	}
}

/* A remote agent is not trusted to send records in the right order. */
static bool is_expected(const struct frontend *frontend, sp_u32 type)
{
	if (type == STREAM_FAILED || type == STREAM_DONE)
		return true;
	return (type == STREAM_LOADED) == (frontend->stage == LOADING);
}

static void handle_records(struct frontend *frontend)
{
	const struct sp_record *record;

	while (frontend->stage != DONE && (record = transport_next(frontend->transport))) {
		if (!is_expected(frontend, record->type))
			fail(frontend,
			     error_new("the agent sent record %#x out of order", record->type));
		else if (record->type >= STREAM_FIRST)
			on_agent_record(frontend, record);
		else if (frontend->stage < QUITTING)
			on_module_record(frontend, record);
		if (frontend->output.pending.length >= FLUSH_SIZE)
			output_flush(&frontend->output);
	}
	output_flush(&frontend->output);
}

static void send_keys(struct frontend *frontend, const char *bytes, size_t size)
{
	AUTO_BUFFER struct buffer payload = { 0 };

	buffer_append(&payload, frontend->module->name, strlen(frontend->module->name) + 1);
	buffer_append(&payload, bytes, size);
	transport_send(frontend->transport, STREAM_KEYS, payload.bytes, payload.length);
}

static void relay_input(struct frontend *frontend)
{
	char bytes[PIPE_BUF];
	ssize_t count = read(STDIN_FILENO, bytes, sizeof(bytes));

	if (!frontend->script_reads_input)
		transport_send(frontend->transport, STREAM_INPUT, bytes, count > 0 ? count : 0);
	else if (count > 0)
		send_keys(frontend, bytes, count);
	frontend->input_is_wanted = false;
}

/* Asks the module to stop, or for its next profile, if it is time to. */
static void steer(struct frontend *frontend)
{
	struct recording *recording = frontend->options->recording;

	if (recording)
		fail(frontend, take_pointer(recording->failure));
	if (stop_signal_arrived() || frontend->output.failure)
		frontend->should_stop = true;
	if (frontend->stage != RUNNING)
		return;
	if (frontend->should_stop) {
		recording_stop(recording);
		request(frontend, SP_COMMAND_DISARM, STOPPING);
	} else if (recording_take_turn(recording)) {
		request(frontend, SP_COMMAND_SEND_PROFILE, RUNNING);
	}
}

static void serve(struct frontend *frontend, int signal_fd)
{
	log_stage(frontend, "loading");
	send_module(frontend);
	while (frontend->stage != DONE) {
		bool relays = frontend->input_is_wanted && frontend->stage == RUNNING;
		struct pollfd watched[] = {
			{ relays ? STDIN_FILENO : -1, POLLIN, 0 },
			{ frontend->should_stop ? -1 : signal_fd, POLLIN, 0 },
			transport_poll_request(frontend->transport),
			{ frontend->stacks ? stack_frontend_fd(frontend->stacks) : -1, POLLIN, 0 },
		};
		int timeout = frontend->stage == RUNNING
				      ? recording_timeout(frontend->options->recording)
				      : -1;

		if (poll(watched, COUNT_OF(watched), timeout) > 0 && watched[0].revents)
			relay_input(frontend);
		if (watched[3].revents)
			stack_frontend_poll(frontend->stacks);
		if (switch_signal_take())
			output_switch(&frontend->output);

		bool connected = transport_exchange(frontend->transport);

		handle_records(frontend);
		steer(frontend);
		if (!connected && frontend->stage != DONE) {
			fail(frontend,
			     error_new(
				     "the process that ran the module ended before the script did"));
			return;
		}
	}
}

int frontend_run(const struct run_options *options, const struct module_file *module,
		 struct transport *transport)
{
	struct frontend frontend = { .options = options, .module = module, .transport = transport };
	int signal_fd;

	if (error_report(stop_signals_catch(&signal_fd)))
		return 1;
	if (module_needs(module, SP_CAP_JSON))
		frontend.json.output = &frontend.output.pending;
	serve(&frontend, signal_fd);
	json_writer_close(&frontend.json);
	terminal_restore();
	if (frontend.stacks)
		fail(&frontend, stack_frontend_close(frontend.stacks));
	return output_close(&frontend.output) ? frontend.status : 1;
}
