// SPDX-License-Identifier: GPL-2.0-or-later
/* Links are followed as the target would follow them: an absolute one stays inside. */
#include "lib/util/sysroot.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/syscall.h>

#include "lib/util/cleanup.h"
#include "lib/util/memory.h"

static char *root;
static int root_fd = -1;

struct error *sysroot_set(const char *folder)
{
	AUTO_FREE char *real = realpath(folder, NULL);

	root_fd = real ? open(real, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
	if (root_fd < 0)
		return error_advise(error_from_errno("cannot use '%s' as the sysroot", folder),
				    "give --sysroot the folder that holds the target's /lib");
	if (strcmp(real, "/") != 0)
		root = take_pointer(real);
	return NULL;
}

const char *sysroot(void)
{
	return root;
}

char *sysroot_find(const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };

	if (!root || *path != '/')
		return NULL;

	AUTO_CLOSE int fd = (int)syscall(SYS_openat2, root_fd, path, &how, sizeof(how));
	AUTO_FREE char *found =
		fd >= 0 ? must_printf("/proc/self/fd/%d", fd) : must_printf("%s%s", root, path);
	AUTO_FREE char *real = realpath(found, NULL);

	return real && sysroot_strip(real) != real ? take_pointer(real) : NULL;
}

char *sysroot_find_program(const char *name)
{
	if (!root || strchr(name, '/'))
		return sysroot_find(name);

	AUTO_FREE char *folders = must_strdup(getenv("PATH") ?: "/usr/bin:/bin");
	char *found = NULL;

	for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
		AUTO_FREE char *path = must_printf("%s/%s", folder, name);

		found = *folder ? sysroot_find(path) : NULL;
	}
	return found;
}

const char *sysroot_strip(const char *path)
{
	size_t length = root ? strlen(root) : 0;

	return length && !strncmp(path, root, length) && path[length] == '/' ? path + length : path;
}
