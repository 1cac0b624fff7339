// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/launch.h"

#include "loader/frontend.h"

static struct error *open_profile(struct run_options *options, const struct module_file *module,
				  struct profile_files *files)
{
	if (!options->writes_profile)
		return NULL;
	if (!module_needs(module, SP_CAP_PROFILE))
		return error_advise(error_new("'%s' was not built to give a profile", module->path),
				    "give stap -p4 the same flag");
	options->profile_files = files;
	return profile_files_open(files, options->profile_paths);
}

int launch_module(struct run_options *options)
{
	struct module_file module;
	struct profile_files profile_files = { 0 };
	struct transport *transport = NULL;
	int status = 1;
	struct error *error = module_file_open(&module, options->module_path);

	if (!error)
		error = open_profile(options, &module, &profile_files);
	if (!error && options->stream_fd >= 0)
		transport = transport_open_remote(options->stream_fd);
	else if (!error)
		error = transport_open_local(&module.image, &transport);
	if (!error_report(error)) {
		status = frontend_run(options, &module, transport);
		transport_close(transport);
	}
	options->profile_files = NULL;
	profile_files_close(&profile_files);
	module_file_close(&module);
	return status;
}
