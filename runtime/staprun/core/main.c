// SPDX-License-Identifier: GPL-2.0-or-later
/* spile-core: staprun's core as a program, for a service at the other end of stdin and stdout. */
#include <fcntl.h>
#include <unistd.h>

#include "lib/util/error.h"
#include "runtime/staprun/core/core.h"

int main(void)
{
	/* The stream moves aside, so that no child can inherit it. */
	int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (input < 0 || output < 0 || null < 0 || dup2(null, STDIN_FILENO) < 0 ||
	    dup2(null, STDOUT_FILENO) < 0)
		return error_report(error_from_errno("cannot set up the standard streams"));
	return core_serve(input, output, true);
}
