// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * There are two virtiofsds: the one in C that came with QEMU until 7.2, and its successor in Rust.
 * Neither can be counted on to serve read-only, so it runs among mounts that are.
 */
#include "translator/run/share.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "lib/util/cleanup.h"
#include "lib/util/vector.h"
#include "translator/run/namespace.h"

static const char *find_daemon(void)
{
	const char *chosen = getenv("SPILE_VIRTIOFSD");
	const char *const candidates[] = {
		chosen ? chosen : "virtiofsd",
		"/usr/libexec/virtiofsd",
		"/usr/lib/virtiofsd",
		"/usr/lib/qemu/virtiofsd",
	};

	for (size_t i = 0; i < (chosen ? 1 : COUNT_OF(candidates)); i++) {
		AUTO_FREE char *path = process_find_program(candidates[i]);

		if (path)
			return arena_strdup(path);
	}
	return NULL;
}

static bool takes_long_options(const char *daemon)
{
	AUTO_BUFFER struct buffer help = { 0 };
	const char *const arguments[] = { daemon, "--help", NULL };

	error_free(process_run(&(struct command){ .arguments = arguments }, &help));
	return strstr(buffer_text(&help), "--shared-dir") != NULL;
}

static const char *escape_commas(const char *text)
{
	AUTO_BUFFER struct buffer escaped = { 0 };

	for (; *text; text++)
		buffer_printf(&escaped, "%s%c", *text == ',' || *text == '\\' ? "\\" : "", *text);
	return arena_strdup(buffer_text(&escaped));
}

static string_list daemon_command(const char *daemon, const char *folder, enum share_kind kind,
				  int listener)
{
	const char *caching = kind == SHARE_READ_ONLY ? "always" : "auto";
	string_list words = { 0 };

	vector_push(&words, daemon);
	vector_push(&words, arena_printf("--fd=%d", listener));
	if (takes_long_options(daemon)) {
		vector_push(&words, arena_printf("--shared-dir=%s", folder));
		vector_push(&words, arena_printf("--cache=%s", caching));
		vector_push(&words, geteuid() == 0 ? "--sandbox=chroot" : "--sandbox=none");
		vector_push(&words, "--log-level=error");
	} else {
		vector_push(&words, "-o");
		vector_push(&words, arena_printf("source=%s,cache=%s,sandbox=chroot,log_level=err",
						 escape_commas(folder), caching));
		/* By default it asks for a million, which only root may. */
		vector_push(&words, geteuid() == 0 ? NULL : "--rlimit-nofile=0");
	}
	vector_push(&words, NULL);
	return words;
}

/* The daemon holds a descriptor for each file that the guest knows of. */
static void prepare_writable(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	if (geteuid() != 0)
		namespace_become_root();
}

/* Where namespaces are forbidden, as in many containers, only the guest's mount is read-only. */
static void prepare_read_only(void)
{
	prepare_writable();
	namespace_freeze_mounts();
}

/* The socket has a name only for a moment, and in a private folder, so nobody else can connect. */
static struct error *connect_privately(int listener, int client)
{
	char folder[] = P_tmpdir "/spile-XXXXXX";
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	if (listener < 0 || client < 0 || !mkdtemp(folder))
		return error_from_errno("cannot make a socket in " P_tmpdir);
	snprintf(address.sun_path, sizeof(address.sun_path), "%s/socket", folder);

	bool is_connected = bind(listener, (struct sockaddr *)&address, sizeof(address)) == 0 &&
			    listen(listener, 1) == 0 &&
			    connect(client, (struct sockaddr *)&address, sizeof(address)) == 0;
	struct error *error = is_connected ? NULL : error_from_errno("cannot make a socket");

	unlink(address.sun_path);
	rmdir(folder);
	return error;
}

struct error *share_check_daemon(void)
{
	if (find_daemon())
		return NULL;
	return error_advise(
		error_new("--vm needs virtiofsd, which was not found"),
		"install virtiofsd (on Debian 12, qemu-system-common), or name it in SPILE_VIRTIOFSD");
}

struct error *share_check_user(void)
{
	const char *daemon = geteuid() == 0 ? NULL : find_daemon();

	return !daemon || takes_long_options(daemon) ? NULL : namespace_check();
}

struct error *share_start(struct process *daemon, const char *folder, enum share_kind kind, int *fd)
{
	const char *program = find_daemon();
	AUTO_CLOSE int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	AUTO_CLOSE int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct error *error = connect_privately(listener, client);
	struct command command = {
		.arguments = daemon_command(program, folder, kind, listener).items,
		.passed_fds = &listener,
		.passed_fd_count = 1,
		.is_detached = true,
		.prepare = kind == SHARE_READ_ONLY ? prepare_read_only : prepare_writable,
	};

	if (!error)
		error = process_start(daemon, &command);
	if (!error)
		*fd = take_fd(&client);
	return error;
}
