// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * QEMU's virtiofsd insists on dropping supplementary groups. The kernel allows that only in a
 * namespace whose groups were mapped by newgidmap, from the user's range in /etc/subgid.
 */
#include "translator/run/namespace.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include "lib/util/arena.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/process.h"
#include "lib/util/text.h"

static bool write_setting(const char *path, const char *text)
{
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd >= 0 && write_all(fd, text, strlen(text));
}

static const char *first_subordinate_group(void)
{
	AUTO_BUFFER struct buffer ranges = { 0 };
	const struct passwd *user = getpwuid(geteuid());
	const char *prefix = arena_printf("%s:", user ? user->pw_name : "");

	error_free(file_read("/etc/subgid", &ranges));
	for (const char *line = buffer_text(&ranges); *line; line = next_line(line)) {
		if (starts_with(line, prefix)) {
			line += strlen(prefix);
			return arena_strndup(line, strcspn(line, ":"));
		}
	}
	return NULL;
}

/* newgidmap must run outside the namespace, so it is forked first and waits for *go to close. */
static pid_t start_mapper(int *go)
{
	const char *subordinate = getgroups(0, NULL) > 0 ? first_subordinate_group() : NULL;
	int ends[2];
	char byte;

	if (!subordinate || pipe2(ends, O_CLOEXEC) != 0)
		return -1;

	pid_t pid = fork();

	if (pid == 0) {
		close(ends[1]);
		if (read(ends[0], &byte, 1) == 0)
			execlp("newgidmap", "newgidmap", arena_printf("%d", getppid()), "0",
			       arena_printf("%u", getegid()), "1", "1", subordinate, "1", NULL);
		_exit(EXIT_FAILURE);
	}
	close(ends[0]);
	*go = ends[1];
	return pid;
}

bool namespace_become_root(void)
{
	const char *user = arena_printf("0 %u 1", geteuid());
	const char *group = arena_printf("0 %u 1", getegid());
	int go = -1, status = -1;
	pid_t mapper = start_mapper(&go);
	bool is_entered = unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/uid_map", user);

	cleanup_close(&go);
	if (mapper > 0)
		waitpid(mapper, &status, 0);
	return is_entered && (status == 0 || (write_setting("/proc/self/setgroups", "deny") &&
					      write_setting("/proc/self/gid_map", group)));
}

struct error *namespace_check(void)
{
	int status = -1;
	pid_t child = fork();

	if (child == 0)
		_exit(!namespace_become_root() ||
		      (getgroups(0, NULL) > 0 && setgroups(0, NULL) != 0));
	if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
		return NULL;

	AUTO_FREE char *mapper = process_find_program("newgidmap");
	struct error *error = error_new(
		"this virtiofsd needs root, or a user namespace in which it can drop its groups");

	if (getgroups(0, NULL) > 0 && !mapper)
		return error_advise(error, "sudo apt-get install uidmap");
	if (getgroups(0, NULL) > 0 && !first_subordinate_group())
		return error_advise(error,
				    "sudo usermod --add-subgids 1000000-1065535 \"$(id -un)\"");
	return error_advise(error, "sudo stap --vm ...");
}

bool namespace_freeze_mounts(void)
{
	if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
		return false;
#ifdef MOUNT_ATTR_RDONLY
	struct mount_attr read_only = { .attr_set = MOUNT_ATTR_RDONLY };

	if (mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &read_only, sizeof(read_only)) == 0)
		return true;
#endif
	return mount(NULL, "/", NULL, MS_REMOUNT | MS_BIND | MS_RDONLY, NULL) == 0;
}
