// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/flight/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "lib/util/cleanup.h"

#define FOLDER "/run/spile-recorders"
#define WAITING_CLIENTS 8

static struct sockaddr_un address_of(const char *name)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), FOLDER "/%s", basename(name));
	return address;
}

static struct error *out_of_reach(void)
{
	return error_advise(error_from_errno("cannot use " FOLDER),
			    geteuid() ? "run it with sudo" : "mount /run for writing");
}

struct error *flight_socket_connect(const char *name, int *fd)
{
	struct sockaddr_un address = address_of(name);
	AUTO_CLOSE int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (client >= 0 && !connect(client, (struct sockaddr *)&address, sizeof(address))) {
		*fd = take_fd(&client);
		return NULL;
	}
	/* A recorder that was killed leaves a socket that refuses connections. */
	if (errno != ENOENT && errno != ECONNREFUSED)
		return out_of_reach();

	struct error *error = error_new("no detached script is named '%s'", name);

	error->code = ENOENT;
	return error_advise(error,
			    "start one with 'stap -F' or 'staprun -L'; " FOLDER " lists them");
}

static bool is_taken(const char *name)
{
	AUTO_CLOSE int fd = -1;

	error_free(flight_socket_connect(name, &fd));
	return fd >= 0;
}

struct error *flight_socket_listen(const char *name, int *fd)
{
	struct sockaddr_un address = address_of(name);
	struct stat status;

	if (mkdir(FOLDER, S_IRWXU) && errno != EEXIST)
		return out_of_reach();

	/*
	 * The folder is locked, so that two runs with one name cannot remove each other's socket.
	 */
	AUTO_CLOSE int folder = open(FOLDER, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (folder < 0 || fstat(folder, &status) || flock(folder, LOCK_EX))
		return out_of_reach();
	if (status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)))
		return error_advise(error_new("other users can reach " FOLDER), "remove it");
	if (is_taken(name))
		return error_advise(
			error_new("a detached script is already named '%s'", name),
			"read it with 'staprun -A %s', or remove it with 'staprun -d %s'", name,
			name);
	unlink(address.sun_path);
	*fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (*fd < 0 || bind(*fd, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(*fd, WAITING_CLIENTS))
		return out_of_reach();
	return NULL;
}

void flight_socket_remove(const char *name)
{
	struct sockaddr_un address = address_of(name);

	unlink(address.sun_path);
}

struct error *flight_socket_list(const char *pattern, string_list *names)
{
	glob_t found;

	if (access(FOLDER, R_OK | X_OK) && errno != ENOENT)
		return out_of_reach();
	if (glob(arena_printf(FOLDER "/%s", pattern), 0, NULL, &found))
		return NULL;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = arena_strdup(basename(found.gl_pathv[i]));

		vector_push(names, name);
	}
	globfree(&found);
	return NULL;
}
