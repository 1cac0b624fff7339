// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/module/recording.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "formats/profile_protocol.h"

#define MILLISECOND 1000000ULL
#define SECOND (1000 * MILLISECOND)

static uint64_t read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

static uint64_t now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static uint64_t interval_of(const struct recording *recording)
{
	return recording->files.settings->interval * SECOND;
}

struct error *recording_open(struct recording *recording, const struct module_file *module,
			     const struct profile_settings *settings, const char *command,
			     const char *host)
{
	if (!module_needs(module, SP_CAP_PROFILE))
		return error_advise(error_new("'%s' was not built to give a profile", module->path),
				    "give stap -p4 the same flag");
	if (settings->interval && !module_needs(module, SP_CAP_PROFILE_SERIES))
		return error_advise(error_new("'%s' was not built to give a profile while it runs",
					      module->path),
				    "give stap -p4 --profile-every too");
	recording->module = module;
	recording->run.command = must_strdup(command);
	recording->run.host = must_strdup(host);
	return profile_files_open(&recording->files, settings);
}

void recording_close(struct recording *recording)
{
	profile_files_close(&recording->files);
	free(recording->run.command);
	free(recording->run.host);
	error_free(recording->failure);
}

void recording_start(struct recording *recording)
{
	if (!recording)
		return;
	recording->began_at = now();
	recording->due_at = recording->began_at + interval_of(recording);
}

static void end_interval(struct recording *recording, uint64_t end)
{
	recording->run.start = read_clock(CLOCK_REALTIME) - (now() - recording->began_at);
	recording->run.duration = end - recording->began_at;
	recording->began_at = end;
}

void recording_stop(struct recording *recording)
{
	if (recording)
		recording->stopped_at = now();
}

void recording_finish(struct recording *recording)
{
	if (!recording)
		return;
	/* A module that has failed gives no answer. */
	recording->is_awaited = false;
	end_interval(recording, MAX(recording->stopped_at, recording->began_at));
}

int recording_timeout(const struct recording *recording)
{
	const uint64_t time = now();

	if (!recording || !interval_of(recording) || recording->is_awaited)
		return -1;
	if (time >= recording->due_at)
		return 0;
	return (int)MIN((recording->due_at - time) / MILLISECOND + 1, INT_MAX);
}

bool recording_take_turn(struct recording *recording)
{
	if (recording_timeout(recording))
		return false;
	end_interval(recording, now());
	/* Turns that were missed are not made up for. */
	while (recording->due_at <= recording->began_at)
		recording->due_at += interval_of(recording);
	recording->is_awaited = true;
	return true;
}

static uint64_t sample_period(const struct module_file *module, const char *array)
{
	const size_t length = strlen(array);

	for (const char *entry = NULL; (entry = module_file_info(module, SP_SAMPLED_KEY, entry));)
		if (!strncmp(entry, array, length) && entry[length] == ':')
			return strtoull(entry + length + 1, NULL, 10);
	return 0;
}

struct error *recording_write(struct recording *recording, struct profile *profile)
{
	recording->is_awaited = false;
	recording->run.period = sample_period(recording->module, profile->name);
	profile_add_run(profile, &recording->run);
	return profile_files_write(&recording->files, profile);
}
