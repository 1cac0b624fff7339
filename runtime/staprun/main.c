// SPDX-License-Identifier: GPL-2.0-or-later
/* staprun: runs a module that stap built. */
#include <fcntl.h>
#include <unistd.h>

#include "runtime/staprun/service.h"

/* Otherwise the stream or the control file could become standard output. */
static void fill_standard_descriptors(void)
{
	int fd;

	while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
		;
	if (fd >= 0)
		close(fd);
}

int main(int argc, char **argv)
{
	struct run_options options;
	struct module_file module;
	struct link *link = NULL;
	int status = 1;

	fill_standard_descriptors();
	if (error_report(run_options_parse(&options, argc, argv)))
		return 1;

	struct error *error = module_file_open(&module, options.module_path);

	if (!error && options.stream_fd >= 0)
		link = link_open_remote(options.stream_fd);
	else if (!error)
		error = link_open_local(&link);
	if (!error_report(error)) {
		status = service_run(&options, &module, link);
		link_close(link);
	}
	module_file_close(&module);
	return status;
}
