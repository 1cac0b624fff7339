// SPDX-License-Identifier: GPL-2.0-or-later
/* Each host has its own front end in a child process, so that none can block or crash another. */
#include "loader/hosts.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "lib/profile/profile.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/child_session.h"
#include "loader/launch.h"
#include "loader/output.h"
#include "loader/signals.h"

#define LONGEST_LINE (16 << 20) /* a longer line is split */

struct member {
	const struct host *host;
	struct child_session run;
	int profile_fd; /* a file in memory for the run's saved profile, or -1 */
};

struct group {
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

static struct error *start_member(const struct group *group, struct member *member)
{
	struct run_options options = options_for(group->options, member->host);

	options.output_path = NULL;
	options.file_size = 0;
	options.profile = (struct profile_settings){ 0 };
	if (options.writes_profile) {
		member->profile_fd = memfd_create("profile", MFD_CLOEXEC);
		if (member->profile_fd < 0)
			return error_from_errno("cannot keep a profile in memory");
		options.profile.paths[PROFILE_SAVED] = profile_path(member);
	}
	return child_session_start(&member->run, &options);
}

/* Says which host a line is from: always with --remote-prefix, and otherwise for a diagnostic. */
static size_t label(const struct group *group, const struct member *member, const char *line,
		    struct buffer *lines)
{
	static const char *const severities[] = { "ERROR: ", "WARNING: " };

	if (group->options->prefixes_hosts) {
		buffer_printf(lines, "%d: ", member->host->index);
		return 0;
	}
	for (size_t i = 0; lines != &group->output.pending && i < COUNT_OF(severities); i++) {
		if (!strncmp(line, severities[i], strlen(severities[i]))) {
			buffer_printf(lines, "%s%s: ", severities[i], member->host->url);
			return strlen(severities[i]);
		}
	}
	return 0;
}

static void take_lines(const struct group *group, const struct member *member, struct buffer *text,
		       struct buffer *lines)
{
	const char *line = buffer_text(text), *end = line + text->length;

	while (line < end) {
		const char *newline = memchr(line, '\n', end - line);

		if (!newline && member->run.pid && end - line < LONGEST_LINE)
			break;
		line += label(group, member, line, lines);
		buffer_append(lines, line, (newline ?: end) - line);
		buffer_putc(lines, '\n');
		line = newline ? newline + 1 : end;
	}
	if (text->length)
		buffer_remove(text, 0, line - text->bytes);
}

static void forward_output(struct group *group, struct member *member)
{
	AUTO_BUFFER struct buffer messages = { 0 };

	take_lines(group, member, &member->run.text[CHILD_SESSION_OUTPUT], &group->output.pending);
	output_flush(&group->output);
	take_lines(group, member, &member->run.text[CHILD_SESSION_MESSAGES], &messages);
	write_all(STDERR_FILENO, messages.bytes, messages.length);
}

/* Returns how many runs are still going. */
static size_t poll_once(struct group *group, struct pollfd *watched)
{
	size_t running = 0;

	for (size_t i = 0; i < group->count; i++)
		child_session_poll_requests(&group->members[i].run,
					    &watched[i * CHILD_SESSION_PIPES]);
	poll(watched, group->count * CHILD_SESSION_PIPES + 1, -1);
	if (switch_signal_take())
		output_switch(&group->output);
	for (size_t i = 0; i < group->count; i++) {
		struct member *member = &group->members[i];

		child_session_read(&member->run, &watched[i * CHILD_SESSION_PIPES]);
		forward_output(group, member);
		running += member->run.pid != 0;
		/*
		 * stap also has the socket open, so the agent sees no EOF if its front end is
		 * killed.
		 */
		if (!member->run.pid && member->host->stream_fd >= 0)
			shutdown(member->host->stream_fd, SHUT_WR);
	}
	return running;
}

static struct error *run_members(struct group *group)
{
	AUTO_FREE struct pollfd *watched =
		must_alloc((group->count * CHILD_SESSION_PIPES + 1) * sizeof(*watched));
	struct pollfd *signals = &watched[group->count * CHILD_SESSION_PIPES];

	for (size_t i = 0; i < group->count; i++)
		error_report(start_member(group, &group->members[i]));

	struct error *error = stop_signals_catch(&signals->fd);
	size_t running = 0;

	signals->events = POLLIN;
	for (size_t i = 0; i < group->count; i++)
		running += group->members[i].run.pid != 0;
	while (!error && running) {
		running = poll_once(group, watched);
		if (signals->fd < 0 || !(stop_signal_arrived() || group->output.failure))
			continue;
		signals->fd = -1;
		for (size_t i = 0; i < group->count; i++)
			child_session_signal(&group->members[i].run, SIGTERM);
	}
	return error;
}

static struct error *merge_profiles(struct group *group)
{
	struct profile *merged = NULL;
	struct error *error = NULL;

	for (size_t i = 0; i < group->count && !error; i++) {
		const struct member *member = &group->members[i];

		/* A host without a profile has already reported why. */
		if (member->profile_fd >= 0 && lseek(member->profile_fd, 0, SEEK_END) > 0)
			error = profile_load(&merged, profile_path(member),
					     group->options->prefixes_hosts ? member->host->url
									    : NULL);
	}
	if (!error && merged)
		error = profile_files_write(&group->profile_files, merged);
	profile_free(merged);
	return error;
}

static int run_group(const struct run_options *options)
{
	AUTO_FREE struct member *members = must_alloc(options->hosts.count * sizeof(*members));
	struct group group = { options, members, .count = options->hosts.count };
	int status = 0;

	for (size_t i = 0; i < group.count; i++)
		members[i] =
			(struct member){ &options->hosts.items[i], CHILD_SESSION_UNSTARTED, -1 };

	struct error *error = profile_files_open(&group.profile_files, &options->profile);

	if (!error)
		error = output_open(&group.output, options);
	if (!error)
		error = run_members(&group) ?: merge_profiles(&group);
	profile_files_close(&group.profile_files);
	for (size_t i = 0; i < group.count; i++) {
		status |= members[i].run.status != 0;
		child_session_free(&members[i].run);
		cleanup_close(&members[i].profile_fd);
	}
	status |= error_report(error);
	return status | !output_close(&group.output);
}

int hosts_run(const struct run_options *options)
{
	struct run_options alone = options_for(options, options->hosts.items);

	if (options->hosts.count == 1)
		return options->prefixes_hosts ? run_group(options) : launch_module(&alone);
	/* With several hosts, none gets stdin. */
	if (!freopen("/dev/null", "r", stdin))
		return error_report(error_from_errno("cannot open /dev/null"));
	return run_group(options);
}
