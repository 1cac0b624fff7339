// SPDX-License-Identifier: GPL-2.0-or-later
/* Each host has a service in a process of its own, so none can hold up or bring down another. */
#include "runtime/staprun/hosts.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "lib/profile/profile.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "runtime/staprun/branch.h"
#include "runtime/staprun/launch.h"
#include "runtime/staprun/output.h"
#include "runtime/staprun/signals.h"

#define LONGEST_LINE (16 << 20) /* past it, a line is broken rather than kept waiting */

struct member {
	const struct host *host;
	struct branch run;
	int profile_fd; /* a file in memory for the run's saved profile, or -1 */
};

struct fleet {
	const struct run_options *options;
	struct member *members;
	size_t count;
	struct output output;
	struct profile_files profile_files;
};

static struct run_options options_for(const struct run_options *common, const struct host *host)
{
	struct run_options options = *common;

	options.host = host;
	options.stream_fd = host->stream_fd;
	options.module_path = host->module_path;
	return options;
}

static const char *profile_path(const struct member *member)
{
	return arena_printf("/proc/%d/fd/%d", getpid(), member->profile_fd);
}

static struct error *start_member(const struct fleet *fleet, struct member *member)
{
	struct run_options options = options_for(fleet->options, member->host);

	options.output_path = NULL;
	options.file_size = 0;
	memset(options.profile_paths, 0, sizeof(options.profile_paths));
	if (options.writes_profile) {
		member->profile_fd = memfd_create("profile", MFD_CLOEXEC);
		if (member->profile_fd < 0)
			return error_from_errno("cannot keep a profile in memory");
		options.profile_paths[PROFILE_SAVED] = profile_path(member);
	}
	return branch_start(&member->run, &options);
}

/* Says which host a line is from: always with --remote-prefix, and otherwise for a diagnostic. */
static size_t label(const struct fleet *fleet, const struct member *member, const char *line,
		    struct buffer *lines)
{
	static const char *const severities[] = { "ERROR: ", "WARNING: " };

	if (fleet->options->prefixes_hosts) {
		buffer_printf(lines, "%d: ", member->host->index);
		return 0;
	}
	for (size_t i = 0; lines != &fleet->output.pending && i < COUNT_OF(severities); i++) {
		if (!strncmp(line, severities[i], strlen(severities[i]))) {
			buffer_printf(lines, "%s%s: ", severities[i], member->host->url);
			return strlen(severities[i]);
		}
	}
	return 0;
}

static void take_lines(const struct fleet *fleet, const struct member *member, struct buffer *text,
		       struct buffer *lines)
{
	const char *line = buffer_text(text), *end = line + text->length;

	while (line < end) {
		const char *newline = memchr(line, '\n', end - line);

		if (!newline && member->run.pid && end - line < LONGEST_LINE)
			break;
		line += label(fleet, member, line, lines);
		buffer_append(lines, line, (newline ?: end) - line);
		buffer_putc(lines, '\n');
		line = newline ? newline + 1 : end;
	}
	if (text->length)
		buffer_remove(text, 0, line - text->bytes);
}

static void pass_on(struct fleet *fleet, struct member *member)
{
	AUTO_BUFFER struct buffer messages = { 0 };

	take_lines(fleet, member, &member->run.text[BRANCH_OUTPUT], &fleet->output.pending);
	output_flush(&fleet->output);
	take_lines(fleet, member, &member->run.text[BRANCH_MESSAGES], &messages);
	write_all(STDERR_FILENO, messages.bytes, messages.length);
}

/* Returns how many runs go on. */
static size_t take_turn(struct fleet *fleet, struct pollfd *watched)
{
	size_t running = 0;

	for (size_t i = 0; i < fleet->count; i++)
		branch_poll_requests(&fleet->members[i].run, &watched[i * BRANCH_PIPES]);
	poll(watched, fleet->count * BRANCH_PIPES + 1, -1);
	if (switch_signal_take())
		output_switch(&fleet->output);
	for (size_t i = 0; i < fleet->count; i++) {
		struct member *member = &fleet->members[i];

		branch_read(&member->run, &watched[i * BRANCH_PIPES]);
		pass_on(fleet, member);
		running += member->run.pid != 0;
		/* stap still holds the stream, so a service that was killed has not closed it. */
		if (!member->run.pid && member->host->stream_fd >= 0)
			shutdown(member->host->stream_fd, SHUT_WR);
	}
	return running;
}

static struct error *run_members(struct fleet *fleet)
{
	AUTO_FREE struct pollfd *watched =
		must_alloc((fleet->count * BRANCH_PIPES + 1) * sizeof(*watched));
	struct pollfd *signals = &watched[fleet->count * BRANCH_PIPES];

	for (size_t i = 0; i < fleet->count; i++)
		error_report(start_member(fleet, &fleet->members[i]));

	struct error *error = stop_signals_catch(&signals->fd);
	size_t running = 0;

	signals->events = POLLIN;
	for (size_t i = 0; i < fleet->count; i++)
		running += fleet->members[i].run.pid != 0;
	while (!error && running) {
		running = take_turn(fleet, watched);
		if (signals->fd < 0 || !(stop_signal_arrived() || fleet->output.failure))
			continue;
		signals->fd = -1;
		for (size_t i = 0; i < fleet->count; i++)
			branch_signal(&fleet->members[i].run, SIGTERM);
	}
	return error;
}

static struct error *merge_profiles(struct fleet *fleet)
{
	struct profile *merged = NULL;
	struct error *error = NULL;

	for (size_t i = 0; i < fleet->count && !error; i++) {
		const struct member *member = &fleet->members[i];

		/* A host that gave none has said why. */
		if (member->profile_fd >= 0 && lseek(member->profile_fd, 0, SEEK_END) > 0)
			error = profile_load(&merged, profile_path(member),
					     fleet->options->prefixes_hosts ? member->host->url
									    : NULL);
	}
	if (!error && merged)
		error = profile_files_write(&fleet->profile_files, merged);
	profile_free(merged);
	return error;
}

static int run_fleet(const struct run_options *options)
{
	AUTO_FREE struct member *members = must_alloc(options->hosts.count * sizeof(*members));
	struct fleet fleet = { options, members, .count = options->hosts.count };
	int status = 0;

	for (size_t i = 0; i < fleet.count; i++)
		members[i] = (struct member){ &options->hosts.items[i], BRANCH_UNSTARTED, -1 };

	struct error *error = profile_files_open(&fleet.profile_files, options->profile_paths);

	if (!error)
		error = output_open(&fleet.output, options);
	if (!error)
		error = run_members(&fleet) ?: merge_profiles(&fleet);
	profile_files_close(&fleet.profile_files);
	for (size_t i = 0; i < fleet.count; i++) {
		status |= members[i].run.status != 0;
		branch_free(&members[i].run);
		cleanup_close(&members[i].profile_fd);
	}
	status |= error_report(error);
	return status | error_report(output_close(&fleet.output));
}

int hosts_run(const struct run_options *options)
{
	struct run_options alone = options_for(options, options->hosts.items);

	if (options->hosts.count == 1)
		return options->prefixes_hosts ? run_fleet(options) : launch_module(&alone);
	/* No host has a better claim to the input than another. */
	if (!freopen("/dev/null", "r", stdin))
		return error_report(error_from_errno("cannot open /dev/null"));
	return run_fleet(options);
}
