// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Chooses the cache's folder and bounds its size. What is cached ends up in the kernel, so the
 * folder is used only if no other user could have put a file there.
 */
#include "lib/util/cache_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <pthread.h>
#include <pwd.h>
#include <string.h>
#include <time.h>

#include "lib/util/cache.h"
#include "lib/util/cleanup.h"

#define FOLDER_NAME "spile/v1"
#define TRIM_STAMP ".trimmed"
#define DEFAULT_LIMIT_MB 1024
#define REFRESH_SECONDS 60
/* An entry used this recently may be about to be opened by name, so it is never evicted. */
#define IN_USE_SECONDS 600

struct entry {
	char *path;
	time_t used;
	off_t size;
	bool is_leftover; /* a draft or a lock, perhaps of an interrupted run */
};

static bool is_disabled;
static char *folder;

/* Many systems give each user a group of their own, and make folders writable by it. */
static bool others_can_write(const struct stat *status)
{
	bool is_own_group = status->st_gid == getegid() && status->st_gid == status->st_uid;

	return (status->st_mode & S_IWOTH) || ((status->st_mode & S_IWGRP) && !is_own_group);
}

bool folder_is_protected(const char *path)
{
	AUTO_FREE char *ancestor = must_strdup(path);

	for (char *end = ancestor + strlen(ancestor); end; end = strrchr(ancestor, '/')) {
		struct stat status;

		*end = '\0';
		if (lstat(*ancestor ? ancestor : "/", &status) != 0 || S_ISLNK(status.st_mode))
			return false;
		if (status.st_uid != 0 && status.st_uid != geteuid())
			return false;
		if (others_can_write(&status) && !(status.st_mode & S_ISVTX))
			return false;
	}
	return true;
}

/* Creates `path` and its parents, but nothing in another user's folders, as under "sudo -E". */
static char *make_protected(char *path)
{
	char *real = realpath(path, NULL);

	if (!real && errno == ENOENT) {
		char *slash = strrchr(path, '/');

		*slash = '\0';
		AUTO_FREE char *parent = *path ? make_protected(path) : must_strdup("/");
		*slash = '/';
		if (parent && (mkdir(path, 0700) == 0 || errno == EEXIST))
			real = realpath(path, NULL);
	}
	if (real && folder_is_protected(real))
		return real;
	free(real);
	return NULL;
}

static char *private_folder(const char *base, const char *suffix)
{
	AUTO_FREE char *wanted = must_printf("%s%s/" FOLDER_NAME, base, suffix);
	AUTO_FREE char *real = make_protected(wanted);
	struct stat status;

	if (!real || stat(real, &status) != 0 || !S_ISDIR(status.st_mode))
		return NULL;
	if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
		return NULL;
	return take_pointer(real);
}

static bool belongs_to_another(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && status.st_uid != geteuid();
}

static void choose_folder(void)
{
	const char *base = getenv("XDG_CACHE_HOME");
	const char *home = getenv("HOME");

	if (base && *base == '/') {
		folder = private_folder(base, "");
		return;
	}
	if (!home || *home != '/' || belongs_to_another(home)) {
		const struct passwd *user = getpwuid(geteuid());

		home = user ? user->pw_dir : "";
	}
	if (*home == '/')
		folder = private_folder(home, "/.cache");
}

void cache_disable(void)
{
	is_disabled = true;
}

static const char *chosen_folder(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, choose_folder);
	return folder;
}

const char *cache_folder(void)
{
	return is_disabled ? NULL : chosen_folder();
}

char *cache_neighbour(const char *name)
{
	const char *own = chosen_folder();

	return own ? must_printf("%.*s/%s", (int)(strrchr(own, '/') - own), own, name) : NULL;
}

/* Mount options make the kernel's own access times unreliable. */
void cache_folder_touch(int fd, const struct stat *status)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_OMIT } };

	if (time(NULL) - status->st_atime > REFRESH_SECONDS)
		futimens(fd, times);
}

static bool trim_is_due(void)
{
	AUTO_FREE char *path = must_printf("%s/" TRIM_STAMP, folder);
	struct stat status;

	if (stat(path, &status) == 0 && labs(time(NULL) - status.st_mtime) < REFRESH_SECONDS)
		return false;

	AUTO_CLOSE int stamp = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	return stamp >= 0 && futimens(stamp, NULL) == 0;
}

static off_t size_limit(void)
{
	const char *text = getenv("SPILE_CACHE_MB");
	long megabytes = text ? strtol(text, NULL, 10) : 0;

	return (off_t)(megabytes > 0 && megabytes < INT32_MAX ? megabytes : DEFAULT_LIMIT_MB) << 20;
}

static int compare_use(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return (a->used > b->used) - (a->used < b->used);
}

/*
 * Fills `list` with a struct entry for each file, in subfolders too, and returns their total size.
 */
static off_t list_entries(struct buffer *list)
{
	char *folders[] = { folder, NULL };
	FTS *walk = fts_open(folders, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	off_t total = 0;

	if (!walk)
		return 0;
	for (const FTSENT *file; (file = fts_read(walk));) {
		if (file->fts_info != FTS_F || file->fts_name[0] == '.')
			continue;

		struct entry entry = {
			.path = must_strdup(file->fts_path),
			.used = file->fts_statp->st_atime,
			.size = file->fts_statp->st_size,
			.is_leftover = file->fts_level == 1 && strchr(file->fts_name, '.'),
		};

		buffer_append(list, &entry, sizeof(entry));
		total += entry.size;
	}
	fts_close(walk);
	return total;
}

static void evict(void)
{
	AUTO_BUFFER struct buffer list = { 0 };
	off_t excess = list_entries(&list) - size_limit();
	struct entry *entries = (struct entry *)list.bytes;
	size_t count = list.length / sizeof(*entries);
	time_t now = time(NULL);

	if (count > 0)
		qsort(entries, count, sizeof(*entries), compare_use);
	for (size_t i = 0; i < count; i++) {
		if ((excess > 0 || entries[i].is_leftover) &&
		    now - entries[i].used > IN_USE_SECONDS && unlink(entries[i].path) == 0)
			excess -= entries[i].size;
		free(entries[i].path);
	}
}

void cache_folder_trim(void)
{
	if (trim_is_due())
		evict();
}
