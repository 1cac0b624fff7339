// SPDX-License-Identifier: GPL-2.0-or-later
/* Closes descriptors, limits memory, drops the user and capabilities, and installs seccomp. */
#include "loader/stacks/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define NOBODY 65534
#define MIN_MEMORY (1ULL << 30)
#define SHARE_OF_MEMORY 4 /* a quarter */
#define DATA_FIELD "VmData:"

static void keep_only(int fd)
{
	close_range(0, fd - 1, 0);
	if (!close_range(fd + 1, ~0U, 0))
		return;
	for (long other = sysconf(_SC_OPEN_MAX); other-- > 0;)
		if (other != fd)
			close(other);
}

static uint64_t inherited_memory(void)
{
	AUTO_BUFFER struct buffer status = { 0 };
	const char *field;

	error_free(file_read("/proc/self/status", &status));
	field = strstr(buffer_text(&status), DATA_FIELD);
	return field ? strtoull(field + strlen(DATA_FIELD), NULL, 10) << 10 : 0;
}

static void limit_memory(void)
{
	uint64_t share = sysconf(_SC_PHYS_PAGES) / SHARE_OF_MEMORY * sysconf(_SC_PAGESIZE);
	uint64_t limit = inherited_memory() + (share > MIN_MEMORY ? share : MIN_MEMORY);
	AUTO_CLOSE int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

	/* The first fails only where the limit is lower already. */
	setrlimit(RLIMIT_DATA, &(struct rlimit){ limit, limit });
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	if (score >= 0)
		write_all(score, "1000", strlen("1000"));
}

static bool drop_privileges(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	/* A user namespace may have no such user, or forbid the change. */
	if (geteuid() == 0 &&
	    (setgroups(0, NULL) || setresgid(NOBODY, NOBODY, NOBODY) ||
	     setresuid(NOBODY, NOBODY, NOBODY)) &&
	    errno != EINVAL && errno != EPERM)
		return false;
	return !syscall(SYS_capset, &header, none) && !prctl(PR_SET_DUMPABLE, 0);
}

/* 0, or a negative errno. */
static int add_rules(scmp_filter_ctx filter)
{
	static const int calls[] = {
		SCMP_SYS(read),	       SCMP_SYS(pread64),    SCMP_SYS(lseek),
		SCMP_SYS(close),       SCMP_SYS(dup),	     SCMP_SYS(recvmsg),
		SCMP_SYS(sendmsg),     SCMP_SYS(poll),	     SCMP_SYS(ppoll),
		SCMP_SYS(mmap),	       SCMP_SYS(munmap),     SCMP_SYS(mremap),
		SCMP_SYS(mprotect),    SCMP_SYS(madvise),    SCMP_SYS(brk),
		SCMP_SYS(fstat),       SCMP_SYS(newfstatat), SCMP_SYS(statx),
		SCMP_SYS(readlink),    SCMP_SYS(readlinkat), SCMP_SYS(getcwd),
		SCMP_SYS(futex),       SCMP_SYS(sysinfo),    SCMP_SYS(restart_syscall),
		SCMP_SYS(sigaltstack), SCMP_SYS(exit_group),
	};
	static const int commands[] = { F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL };
	int result = seccomp_rule_add(
		filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1,
		SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY));

	for (size_t i = 0; i < COUNT_OF(calls) && !result; i++)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0);
	for (size_t i = 0; i < COUNT_OF(commands) && !result; i++)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1,
					  SCMP_A1(SCMP_CMP_EQ, commands[i], 0));
	return result;
}

static bool filter_system_calls(void)
{
	scmp_filter_ctx filter;

	/* On a kernel without seccomp filters, the other restrictions still apply. */
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) && errno == EINVAL)
		return true;
	filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
	if (!filter)
		out_of_memory();

	int result = add_rules(filter);

	if (!result)
		result = seccomp_load(filter);
	seccomp_release(filter);
	errno = -result;
	return !result;
}

struct error *confine_process(int fd)
{
	sigset_t all;

	/* Ctrl-C reaches the whole process group, but frames still have to be named after it. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	keep_only(fd);
	limit_memory();
	if (!drop_privileges() || prctl(PR_SET_PDEATHSIG, SIGKILL) || !filter_system_calls())
		return error_from_errno("cannot confine the process that parses files");
	return NULL;
}
