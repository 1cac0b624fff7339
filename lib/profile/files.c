// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/profile/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/profile/profile.h"
#include "lib/util/file.h"

static const struct format {
	const char *flag;
	void (*write)(const struct profile *profile, struct buffer *output);
} formats[PROFILE_FORMATS] = {
	[PROFILE_FLAME_GRAPH] = { "--flamegraph", write_flame_graph },
	[PROFILE_FOLDED] = { "--folded", write_folded },
	[PROFILE_PPROF] = { "--pprof", write_pprof },
	[PROFILE_SAVED] = { "--save-profile", write_saved },
};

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

static bool would_collide(const struct profile_file *one, const struct profile_file *other)
{
	struct stat a, b;

	return one->path && other->path && !fstat(one->fd, &a) && !fstat(other->fd, &b) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino && !S_ISCHR(a.st_mode);
}

struct error *profile_files_open(struct profile_files *files, const char *const *paths)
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

/* A pipe or a device cannot be emptied, and need not be. */
static bool empty(const struct profile_file *file)
{
	return is_standard_output(file->path) || !ftruncate(file->fd, 0) || errno == EINVAL;
}

struct error *profile_files_write(struct profile_files *files, struct profile *profile)
{
	struct error *error = NULL;

	profile_finish(profile);
	for (size_t i = 0; i < PROFILE_FORMATS; i++) {
		struct profile_file *file = &files->files[i];
		AUTO_BUFFER struct buffer contents = { 0 };

		if (!file->path)
			continue;
		formats[i].write(profile, &contents);
		if (empty(file) && write_all(file->fd, contents.bytes, contents.length))
			file->is_new = false;
		else if (!error)
			error = error_from_errno("cannot write the profile to '%s'", file->path);
	}
	return error;
}

void profile_files_close(struct profile_files *files)
{
	for (struct profile_file *file = files->files; file < files->files + PROFILE_FORMATS;
	     file++) {
		if (!file->path)
			continue;
		close(file->fd);
		if (file->is_new)
			unlink(file->path);
		file->path = NULL;
	}
}
