// SPDX-License-Identifier: GPL-2.0-or-later
/* staprun: runs a module that stap built. */
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/util/process.h"
#include "lib/util/running_kernel.h"
#include "loader/agent/agent.h"
#include "loader/agent/stream.h"
#include "loader/flight/flight.h"
#include "loader/hosts.h"
#include "loader/launch.h"

/* The far end of stap --remote. The newline ends whatever a login script has printed. */
static int serve_remote_stap(void)
{
	struct utsname kernel = { 0 };

	if (error_report(running_kernel_check_loading()))
		return 1;
	uname(&kernel);
	dprintf(STDOUT_FILENO, "\n" STREAM_GREETING " " STREAM_VERSION " %s %s\n", kernel.release,
		kernel.machine);
	return agent_serve_standard_streams();
}

int main(int argc, char **argv)
{
	struct run_options options;

	process_fill_standard_descriptors();
	if (error_report(run_options_parse(&options, argc, argv)))
		return 1;
	if (options.hosts.count)
		return hosts_run(&options);
	switch (options.mode) {
	case RUN_DETACHED:
	case RUN_AS_DAEMON:
		return flight_launch(&options);
	case RUN_ATTACH:
		return flight_attach(&options);
	case RUN_DELETE:
		return flight_delete(&options);
	case RUN_SERVE:
		return serve_remote_stap();
	default:
		return launch_module(&options);
	}
}
