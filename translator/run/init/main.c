// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * spile-init: the first process of a guest, linked statically. It assembles the host's files, and
 * runs the job with the virtio-serial port as its stdin and stdout. Its own messages go to the
 * console, which the host shows if the guest stops by itself.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <net/if.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/run/init/job.h"
#include "translator/run/init/sysroot.h"

#define NEW_ROOT "/host"
#define RETRY_MICROSECONDS 2000
#define RETRIES 15000

static struct buffer job;

_Noreturn static void stop(struct error *error)
{
	error_report(error);
	tcdrain(STDERR_FILENO);
	reboot(RB_AUTOBOOT);
	_exit(EXIT_FAILURE);
}

/* The field's values, ending with NULL. */
static char **values_of(enum job_field field)
{
	char **values = must_alloc((job.length / 2 + 1) * sizeof(*values));
	size_t count = 0;

	for (size_t at = 0; at < job.length; at += strlen(job.bytes + at) + 1)
		if (job.bytes[at] == (char)field)
			values[count++] = job.bytes + at + 1;
	return values;
}

static void load_modules(void)
{
	AUTO_FREE char **files = values_of(JOB_MODULE);

	for (char **file = files; *file; file++) {
		AUTO_CLOSE int fd = open(*file, O_RDONLY | O_CLOEXEC);

		if (syscall(SYS_finit_module, fd, "", 0) != 0 && errno != EEXIST)
			stop(error_from_errno("cannot load %s", *file));
	}
}

/* Failures show when the folder is used. */
static void make_folders(const char *path)
{
	AUTO_FREE char *partial = must_strdup(path);

	for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(partial, 0755);
		*slash = '/';
	}
	mkdir(partial, 0755);
}

/* Mounts the new root, and changes to it. */
static bool assemble_root(void)
{
	AUTO_FREE char **sysroot = values_of(JOB_SYSROOT);
	const char *host = sysroot[0] ? NEW_ROOT JOB_HOST_ROOT : NEW_ROOT;

	if (sysroot[0] && mount("tmpfs", NEW_ROOT, "tmpfs", 0, "mode=755") != 0)
		return false;
	make_folders(host);
	return mount(JOB_ROOT_TAG, host, "virtiofs", MS_RDONLY, NULL) == 0 &&
	       chdir(NEW_ROOT) == 0 && (!sysroot[0] || merge_roots(host, sysroot[0]));
}

static void enter_host_files(void)
{
	make_folders(NEW_ROOT);
	if (!assemble_root() || mount(".", "/", NULL, MS_MOVE, NULL) != 0 || chroot(".") != 0)
		stop(error_from_errno("cannot mount the host's files"));
}

static void mount_kernel_files(void)
{
	static const struct {
		const char *type, *path;
		bool is_required;
	} mounts[] = {
		{ "proc", "/proc", true },
		{ "sysfs", "/sys", true },
		{ "devtmpfs", "/dev", true },
		{ "devpts", "/dev/pts", false },
		{ "tmpfs", "/dev/shm", false },
		{ "tmpfs", "/run", true },
		{ "debugfs", "/sys/kernel/debug", false },
		{ "tracefs", "/sys/kernel/tracing", false },
		{ "cgroup2", "/sys/fs/cgroup", false },
	};
	static const char *const links[][2] = {
		{ "/proc/self/fd", "/dev/fd" },
		{ "/proc/self/fd/0", "/dev/stdin" },
		{ "/proc/self/fd/1", "/dev/stdout" },
		{ "/proc/self/fd/2", "/dev/stderr" },
	};

	for (size_t i = 0; i < COUNT_OF(mounts); i++) {
		mkdir(mounts[i].path, 0755);
		if (mount(mounts[i].type, mounts[i].path, mounts[i].type, 0, NULL) != 0 &&
		    mounts[i].is_required)
			stop(error_from_errno("cannot mount %s", mounts[i].path));
	}
	for (size_t i = 0; i < COUNT_OF(links); i++)
		if (symlink(links[i][0], links[i][1]) != 0)
			error_warn(error_from_errno("cannot create %s", links[i][1]));
}

/* The host's files stay visible, and what is written goes to memory. */
static void make_writable(const char *path, size_t index)
{
	AUTO_FREE char *upper = must_printf("/run/spile/%zu/upper", index);
	AUTO_FREE char *work = must_printf("/run/spile/%zu/work", index);
	AUTO_FREE char *options = must_printf("lowerdir=.,upperdir=%s,workdir=%s", upper, work);
	struct stat original;

	make_folders(path);
	make_folders(upper);
	make_folders(work);
	/* The folder takes the mode of `upper`, and a cache that is open to others is not used. */
	if (chdir(path) != 0 || stat(".", &original) != 0 ||
	    chmod(upper, original.st_mode & ALLPERMS) != 0 ||
	    mount("overlay", path, "overlay", 0, options) != 0)
		error_warn(error_from_errno("cannot make %s writable", path));
}

/*
 * An overlay opens with O_NOATIME whatever its mounter could own. The host refuses that for the
 * files of other users if an ordinary one serves them, which shows as a /var that is not root's.
 */
static void give_up_owning_all(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
	struct stat root;

	if (stat("/var", &root) != 0 || root.st_uid == 0 || syscall(SYS_capget, &header, sets) != 0)
		return;
	sets[CAP_TO_INDEX(CAP_FOWNER)].effective &= ~CAP_TO_MASK(CAP_FOWNER);
	syscall(SYS_capset, &header, sets);
}

static void enter_work_folder(void)
{
	AUTO_FREE char **scratch = values_of(JOB_SCRATCH);
	AUTO_FREE char **folder = values_of(JOB_FOLDER);

	give_up_owning_all();
	for (size_t i = 0; scratch[i]; i++)
		make_writable(scratch[i], i);
	if (!folder[0])
		stop(error_new("the job names no folder"));
	make_folders(folder[0]);
	if ((strcmp(folder[0], "/") != 0 &&
	     mount(JOB_WORK_TAG, folder[0], "virtiofs", 0, NULL) != 0) ||
	    chdir(folder[0]) != 0)
		stop(error_from_errno("cannot mount %s", folder[0]));
}

static void start_loopback(void)
{
	AUTO_CLOSE int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };

	if (ioctl(fd, SIOCSIFFLAGS, &request) != 0)
		error_warn(error_from_errno("cannot bring up the loopback interface"));
}

/* The port appears some time after its driver, and reads as ended until the host has opened it. */
static int open_port(void)
{
	struct pollfd port = { .fd = -1 };

	for (int tries = 0; tries < RETRIES; tries++) {
		glob_t found;

		if (port.fd < 0 && glob("/dev/vport*", 0, NULL, &found) == 0) {
			port.fd = open(found.gl_pathv[0], O_RDWR | O_CLOEXEC);
			globfree(&found);
		}
		if (port.fd >= 0 && poll(&port, 1, 0) == 0)
			return port.fd;
		usleep(RETRY_MICROSECONDS);
	}
	stop(error_new("the port to the host did not open"));
}

static pid_t start_job(int port)
{
	AUTO_FREE char **arguments = values_of(JOB_ARGUMENT);
	pid_t pid = fork();

	if (pid != 0)
		return pid;
	environ = values_of(JOB_VARIABLE);
	if (arguments[0] && setsid() >= 0 && dup2(port, STDIN_FILENO) >= 0 &&
	    dup2(port, STDOUT_FILENO) >= 0)
		execvp(arguments[0], arguments);
	error_report(error_from_errno("cannot run '%s'", arguments[0] ? arguments[0] : ""));
	_exit(127);
}

int main(void)
{
	if (getpid() != 1)
		return error_report(error_new("spile-init only runs in a guest of 'stap --vm'"));

	struct error *error = file_read(JOB_FILE, &job);

	if (error)
		stop(error);
	load_modules();
	enter_host_files();
	mount_kernel_files();
	enter_work_folder();
	start_loopback();

	pid_t pid = start_job(open_port());
	int status = 0;

	for (pid_t ended = 0; pid > 0 && ended != pid;)
		ended = wait(&status);
	/* A host that has had its answer ends the guest; stopping first could lose that answer. */
	sleep(status == 0 && pid > 0 ? -1U : 3);
	stop(error_new("the guest's job ended with %s %d", WIFEXITED(status) ? "status" : "signal",
		       WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
}
