// SPDX-License-Identifier: GPL-2.0-or-later
/* They are bind mounts and not an overlay, so that a file is the same inode by both its paths. */
#include "translator/run/init/sysroot.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "lib/util/cleanup.h"
#include "lib/util/memory.h"

/* The user's own files are in these, or the guest mounts something there. */
static bool stays_with_host(const char *name)
{
	static const char *const names[] = { "dev",  "home", "media", "mnt", "proc",
					     "root", "run",  "sys",   "tmp", "var" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return false;
}

/* Does nothing if the name is taken. */
static bool adopt(const char *folder, const struct dirent *entry)
{
	AUTO_FREE char *path = must_printf("%s/%s", folder, entry->d_name);
	char target[PATH_MAX] = "";
	struct stat status;

	if (lstat(entry->d_name, &status) == 0 || lstat(path, &status) != 0)
		return true;
	if (S_ISLNK(status.st_mode))
		return readlink(path, target, sizeof(target) - 1) > 0 &&
		       !symlink(target, entry->d_name);
	if (S_ISDIR(status.st_mode) ? mkdir(entry->d_name, 0755) : mknod(entry->d_name, S_IFREG, 0))
		return false;
	return !mount(path, entry->d_name, NULL, MS_BIND, NULL);
}

static bool adopt_all(const char *folder, bool is_host)
{
	DIR *entries = opendir(folder);
	bool is_done = entries;

	for (const struct dirent *entry; is_done && (entry = readdir(entries));)
		if (is_host || !stays_with_host(entry->d_name))
			is_done = adopt(folder, entry);
	if (entries)
		closedir(entries);
	return is_done;
}

bool merge_roots(const char *host, const char *sysroot)
{
	AUTO_FREE char *target = must_printf("%s%s", host, sysroot);

	return adopt_all(target, false) && adopt_all(host, true);
}
