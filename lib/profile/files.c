// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/profile/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/profile/profile.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define SECOND 1000000000

static const struct format {
	const char *flag;
	void (*write)(const struct profile *profile, struct buffer *output);
	bool has_lines;
} formats[PROFILE_FORMATS] = {
	[PROFILE_FLAME_GRAPH] = { "--flamegraph", write_flame_graph },
	[PROFILE_FOLDED] = { "--folded", write_folded },
	[PROFILE_PPROF] = { "--pprof", write_pprof, true },
	[PROFILE_SAVED] = { "--save-profile", write_saved, true },
};

struct error *profile_set_interval(struct profile_settings *settings, const char *text)
{
	char *end;

	settings->interval = strtol(text, &end, 10);
	settings->kept_count = 0;

	const bool has_count = *end == ',';

	if (has_count)
		settings->kept_count = strtol(end + 1, &end, 10);
	if (!*end && settings->interval > 0 && settings->interval <= INT_MAX &&
	    (!has_count || settings->kept_count > 0))
		return NULL;
	return error_advise(error_new("'%s' is not valid for --profile-every", text),
			    "give whole seconds, and how many profiles to keep, as in 60 or 60,24");
}

struct error *profile_settings_check(const struct profile_settings *settings)
{
	const char *flag = settings->interval ? "--profile-every" : "--title";

	if (settings->is_inverted && !settings->paths[PROFILE_FLAME_GRAPH])
		return error_advise(error_new("--inverted is for a flame graph"),
				    "add --flamegraph=FILE");
	for (size_t i = 0; i < PROFILE_FORMATS; i++)
		if (settings->paths[i])
			return NULL;
	if (!settings->interval && !settings->title)
		return NULL;
	return error_advise(error_new("%s is for a profile, and none is asked for", flag),
			    "add --flamegraph=FILE, --folded, --pprof or --save-profile");
}

const char *profile_format_flag(enum profile_format format)
{
	return formats[format].flag;
}

static bool is_standard_output(const char *path)
{
	return path && (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"));
}

static struct error *open_file(struct profile_file *file, const char *path)
{
	if (is_standard_output(path)) {
		file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	} else {
		file->fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
		file->is_new = file->fd >= 0;
		if (file->fd < 0 && errno == EEXIST)
			file->fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT, 0666);
	}
	if (file->fd < 0)
		return error_advise(error_from_errno("cannot write the profile to '%s'", path),
				    "name a file in a folder that you can write to");
	file->path = path;
	return NULL;
}

static void close_file(struct profile_file *file)
{
	if (!file->path)
		return;
	close(file->fd);
	if (file->is_new)
		unlink(file->path);
	file->path = NULL;
}

static bool would_collide(const struct profile_file *one, const struct profile_file *other)
{
	struct stat a, b;

	return one->path && other->path && !fstat(one->fd, &a) && !fstat(other->fd, &b) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino && !S_ISCHR(a.st_mode);
}

static struct error *open_all(struct profile_files *files, const char *const *paths)
{
	bool takes_output = false;

	for (size_t i = 0; i < PROFILE_FORMATS; i++) {
		struct error *error = paths[i] ? open_file(&files->files[i], paths[i]) : NULL;

		if (error)
			return error;
		for (size_t j = 0; j < i; j++)
			if (would_collide(&files->files[j], &files->files[i]))
				return error_advise(error_new("%s and %s both name '%s'",
							      formats[j].flag, formats[i].flag,
							      paths[i]),
						    "give each format a file of its own");
		takes_output |= is_standard_output(paths[i]);
	}
	if (takes_output && dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return error_from_errno("cannot keep the standard output for the profile");
	return NULL;
}

/* Tries files like those of the series, and leaves none behind. */
static struct error *check_series(const struct profile_settings *settings)
{
	struct profile_files trial = { 0 };
	char *paths[PROFILE_FORMATS] = { 0 };
	struct error *error = NULL;
	const time_t now = time(NULL);

	for (size_t i = 0; i < PROFILE_FORMATS && !error; i++) {
		const char *path = settings->paths[i];

		if (is_standard_output(path) || (path && !*basename(path)))
			error = error_advise(
				error_new("--profile-every cannot write to '%s'", path),
				"give %s a file name", formats[i].flag);
		else if (path)
			paths[i] = profile_series_path(path, now);
	}
	error = error ?: open_all(&trial, (const char *const *)paths);
	profile_files_close(&trial);
	for (size_t i = 0; i < PROFILE_FORMATS; i++)
		free(paths[i]);
	return error;
}

struct error *profile_files_open(struct profile_files *files,
				 const struct profile_settings *settings)
{
	files->settings = settings;
	return settings->interval ? check_series(settings) : open_all(files, settings->paths);
}

bool profile_files_want_lines(const struct profile_files *files)
{
	for (size_t i = 0; i < PROFILE_FORMATS; i++)
		if (files->settings->paths[i] && formats[i].has_lines)
			return true;
	return false;
}

/* A pipe or a device cannot be emptied, and need not be. */
static bool empty(const struct profile_file *file)
{
	return is_standard_output(file->path) || !ftruncate(file->fd, 0) || errno == EINVAL;
}

static void render(const struct profile_settings *settings, enum profile_format format,
		   const struct profile *profile, struct buffer *contents)
{
	if (formats[format].has_lines) {
		formats[format].write(profile, contents);
		return;
	}

	struct profile *view = settings->is_inverted && format == PROFILE_FLAME_GRAPH
				       ? profile_inverted(profile)
				       : profile_by_function(profile);

	profile_finish(view);
	formats[format].write(view, contents);
	profile_free(view);
}

static struct error *write_once(struct profile_file *file, const struct buffer *contents)
{
	if (!empty(file) || !write_all(file->fd, contents->bytes, contents->length))
		return error_from_errno("cannot write the profile to '%s'", file->path);
	file->is_new = false;
	return NULL;
}

static struct error *write_in_series(const char *pattern, time_t time,
				     const struct buffer *contents)
{
	AUTO_FREE char *path = profile_series_path(pattern, time);
	struct profile_file file = { 0 };
	struct error *error = open_file(&file, path) ?: write_once(&file, contents);

	close_file(&file);
	return error;
}

static void trim_series(struct profile_files *files)
{
	const struct profile_settings *settings = files->settings;

	if (files->series.times.count <=
	    (size_t)(settings->kept_count ?: PROFILE_SERIES_DEFAULT_LENGTH))
		return;
	if (!settings->kept_count && !files->series.has_dropped && !settings->is_quiet)
		error_warn(error_advise(
			error_new("from now on, each profile replaces the oldest of the last %d",
				  PROFILE_SERIES_DEFAULT_LENGTH),
			"keep more with --profile-every=SECONDS,COUNT"));

	time_t oldest = profile_series_drop(&files->series);

	for (size_t i = 0; i < PROFILE_FORMATS; i++) {
		AUTO_FREE char *path =
			settings->paths[i] ? profile_series_path(settings->paths[i], oldest) : NULL;

		if (path)
			unlink(path);
	}
}

struct error *profile_files_write(struct profile_files *files, struct profile *profile)
{
	const struct profile_settings *settings = files->settings;
	struct error *first_error = NULL;
	time_t time = 0;

	if (settings->title)
		profile_set_title(profile, settings->title);
	if (settings->interval)
		time = profile_series_add(&files->series,
					  (time_t)(profile->runs.items[0].start / SECOND));
	for (size_t i = 0; i < PROFILE_FORMATS; i++) {
		AUTO_BUFFER struct buffer contents = { 0 };

		if (!settings->paths[i])
			continue;
		render(settings, i, profile, &contents);

		struct error *error = settings->interval
					      ? write_in_series(settings->paths[i], time, &contents)
					      : write_once(&files->files[i], &contents);

		if (first_error)
			error_free(error);
		else
			first_error = error;
	}
	if (!first_error)
		trim_series(files);
	return first_error;
}

void profile_files_close(struct profile_files *files)
{
	for (size_t i = 0; i < PROFILE_FORMATS; i++)
		close_file(&files->files[i]);
	free(take_pointer(files->series.times.items));
}
