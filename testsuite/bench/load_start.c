// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Preloaded into a tracer, this prints the time at which it starts to load its compiled program.
 * The tracer reads the clock itself, because a reader of its output may not run until much later.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <errno.h>
#include <linux/bpf.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#define ARGUMENTS 6
/* It stands for the "@". Earlier maps only test the kernel's features. */
#define SCRIPT_MAP_PREFIX "AT_"

static void note_start(void)
{
	static bool has_started;
	struct timeval now;

	if (has_started)
		return;
	has_started = true;
	gettimeofday(&now, NULL);
	fprintf(stderr, "loading %ld.%06ld\n", now.tv_sec, now.tv_usec);
}

/* staprun has read the module, and is about to fork the process that loads it. */
int socketpair(int domain, int type, int protocol, int fds[2])
{
	if (!strcmp(program_invocation_short_name, "staprun"))
		note_start();
	return syscall(SYS_socketpair, domain, type, protocol, fds);
}

static bool creates_script_map(long number, const long *arguments)
{
	const union bpf_attr *attributes = (const void *)arguments[1];

	return number == SYS_bpf && (int)arguments[0] == BPF_MAP_CREATE &&
	       !strncmp(attributes->map_name, SCRIPT_MAP_PREFIX, strlen(SCRIPT_MAP_PREFIX));
}

/* bpftrace has its own copy of libbpf, so this is the only function between it and the kernel. */
long syscall(long sysno, ...)
{
	static long (*in_libc)(long number, ...);
	long arguments[ARGUMENTS];
	va_list list;

	va_start(list, sysno);
	for (int i = 0; i < ARGUMENTS; i++)
		arguments[i] = va_arg(list, long);
	va_end(list);
	if (!in_libc)
		in_libc = dlsym(RTLD_NEXT, "syscall");
	if (creates_script_map(sysno, arguments))
		note_start();
	return in_libc(sysno, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
		       arguments[5]);
}
