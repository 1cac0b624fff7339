// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Each argument is a step: "name=NAME", "cgroup=FOLDER", "fork", "stop", "probed", which waits
 * until report() has a breakpoint, or a number to call report() with.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "frames.h"

FRAME void report(int number);

FRAME void report(int number)
{
	/* The system call carries the number too. */
	close(-number);
	NO_TAIL_CALL();
}

static void join(const char *folder)
{
	FILE *file = chdir(folder) ? NULL : fopen("cgroup.procs", "w");

	if (!file || fputs("0", file) < 0 || fclose(file))
		exit(1);
}

int main(int count, char **arguments)
{
	const volatile unsigned char *code = (const unsigned char *)report;
	const unsigned char unprobed = *code;

	for (char **step = arguments + 1; step < arguments + count; step++) {
		if (!strncmp(*step, "name=", 5)) {
			prctl(PR_SET_NAME, *step + 5);
		} else if (!strncmp(*step, "cgroup=", 7)) {
			join(*step + 7);
		} else if (!strcmp(*step, "fork")) {
			if (fork())
				return wait(NULL) < 0;
		} else if (!strcmp(*step, "stop")) {
			raise(SIGSTOP);
		} else if (!strcmp(*step, "probed")) {
			while (*code == unprobed)
				usleep(1000);
		} else {
			report((int)strtol(*step, NULL, 10));
		}
	}
	return 0;
}
