// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/agent/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "formats/protocol.h"

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/running_kernel.h"

#define CONTROL_PATH "/proc/" SP_CONTROL_PREFIX
#define UNLOAD_PAUSE_US 10000
#define UNLOAD_TRIES 3000
#define ENROL_KEY "enrol its certificate with 'mokutil --import' and reboot"

struct error *loader_check_kernel(const char *name, const char *release, const char *build_id)
{
	AUTO_FREE char *running_id = running_kernel_build_id();
	struct error *error = running_kernel_check_loading();
	struct utsname running;

	if (error)
		return error;
	uname(&running);
	if (strcmp(running.release, release) != 0)
		return error_advise(
			error_new("module %s was built for kernel %s, but this machine runs %s",
				  name, release, running.release),
			"build it again with 'stap -r %s'", running.release);
	if (running_id && *build_id && strcmp(running_id, build_id) != 0)
		return error_advise(
			error_new(
				"module %s was built for another build of kernel %s (build ID %s, not %s)",
				name, release, build_id, running_id),
			"build it again on this machine; after a kernel upgrade, reboot first");
	return NULL;
}

static bool delete_module(const char *name)
{
	return !syscall(SYS_delete_module, name, O_NONBLOCK) || errno == ENOENT;
}

bool loader_remove_stale(const char *pattern)
{
	AUTO_FREE char *paths = must_printf(CONTROL_PATH "%s", pattern);
	bool has_removed = false;
	glob_t controls;

	if (glob(paths, GLOB_NOSORT, NULL, &controls))
		return false;
	for (size_t i = 0; i < controls.gl_pathc; i++) {
		AUTO_CLOSE int fd = open(controls.gl_pathv[i], O_RDONLY | O_CLOEXEC);

		if (fd < 0 && errno == ESTALE)
			has_removed |= delete_module(controls.gl_pathv[i] + strlen(CONTROL_PATH));
	}
	globfree(&controls);
	return has_removed;
}

/* The first new line of the kernel's log that names the module, or NULL. */
static char *kernel_log_message(int log, const char *name)
{
	char line[2048];
	ssize_t length;

	while ((length = read(log, line, sizeof(line) - 1)) > 0) {
		line[length] = '\0';
		line[strcspn(line, "\n")] = '\0';

		const char *text = strchr(line, ';');

		if (text && strstr(text, name) && !strstr(text, "taint"))
			return must_strdup(text + 1);
	}
	return NULL;
}

static const char *remedy_for(int code)
{
	switch (code) {
	case EEXIST:
		return "a module of that name is loaded; wait for its run to end, or use another -m";
	case EBADMSG:
		return "its signature is damaged; sign it again";
	case EPERM:
		return "run as root outside any container, or use 'stap --vm'";
	case EACCES:
		return "a security policy refused it; see the audit log";
	case ENOMEM:
		return "free some memory, or use fewer probes";
	default:
		return "build it again against this kernel's headers, with --disable-cache";
	}
}

static struct error *explain_signature(const char *name, const char *image, size_t size)
{
	size_t mark = strlen(MODULE_SIGNATURE_MARK);
	bool is_signed = size >= mark && !memcmp(image + size - mark, MODULE_SIGNATURE_MARK, mark);
	struct error *error = error_new(
		"the kernel refused module %s: it %s loads only modules with a trusted signature, and this one %s",
		name,
		running_kernel_is_locked_down() ? "is locked down, so it"
						: "enforces signing, so it",
		is_signed ? "was signed with another key, or changed since" : "has none");

	return error_advise(
		error, "%s",
		is_signed ? "check the key with 'modinfo -F signer', " ENROL_KEY
			  : "build it with 'stap --sign-module'; for a new key, " ENROL_KEY);
}

/* 0 or an errno. What `log` gives next is the kernel's comment on this attempt. */
static int init_module(int log, const void *image, size_t size)
{
	if (log >= 0)
		lseek(log, 0, SEEK_END);
	return syscall(SYS_init_module, image, size, "") ? errno : 0;
}

struct error *loader_load(const char *name, const void *image, size_t size)
{
	AUTO_CLOSE int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	int code = init_module(log, image, size);

	/* A stale module may hold the name or the memory. */
	if (code && loader_remove_stale("*"))
		code = init_module(log, image, size);
	if (!code)
		return NULL;
	if (code == EKEYREJECTED || code == ENOKEY ||
	    (code == EPERM && running_kernel_is_locked_down()))
		return explain_signature(name, image, size);

	AUTO_FREE char *logged = log >= 0 ? kernel_log_message(log, name) : NULL;

	return error_advise(error_new("the kernel refused module %s: %s", name,
				      logged ? logged : strerror(code)),
			    "%s", remedy_for(code));
}

struct error *loader_open_control(const char *name, int *fd)
{
	AUTO_FREE char *path = must_printf(CONTROL_PATH "%s", name);

	*fd = open(path, O_RDWR | O_CLOEXEC);
	if (*fd >= 0)
		return NULL;
	return error_advise(error_from_errno("cannot open %s", path),
			    "staprun needs a full /proc, mounted for writing");
}

struct error *loader_unload(const char *name)
{
	for (int tries = 1; !delete_module(name); tries++) {
		if (errno != EWOULDBLOCK || tries == UNLOAD_TRIES)
			return error_advise(
				error_from_errno("cannot unload module %s", name),
				"its probes are disarmed; remove it later with 'rmmod %s'", name);
		usleep(UNLOAD_PAUSE_US);
	}
	return NULL;
}
