// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs each argument, PROGRAM or PROGRAM:ARGUMENT, in turn: these guests have no shell. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words)
{
	int status = 0;

	for (int i = 1; i < count && !status; i++) {
		const char *program = strsep(&words[i], ":");

		if (!fork())
			_exit(execl(program, program, words[i], NULL));
		wait(&status);
	}
	return status != 0;
}
