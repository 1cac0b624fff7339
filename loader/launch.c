// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/launch.h"

#include <string.h>
#include <sys/utsname.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/frontend.h"
#include "loader/module/recording.h"

static bool is_local(const struct run_options *options)
{
	return options->stream_fd < 0;
}

/* Appends nothing unless the process runs on this machine. */
static void put_command_of(const struct run_options *options, const char *pid, struct buffer *text)
{
	AUTO_FREE char *path = must_printf("/proc/%s/cmdline", pid);
	AUTO_BUFFER struct buffer words = { 0 };

	if (is_local(options))
		error_free(file_read(path, &words));
	for (size_t at = 0; at < words.length; at += strlen(words.bytes + at) + 1)
		if (words.bytes[at])
			buffer_printf(text, "%s %s", at ? "" : ":", words.bytes + at);
}

static void describe_subject(const struct run_options *options, struct buffer *text)
{
	static const char *const nouns[] = { "PID", "processes named", "cgroup", "container" };
	const struct targets *targets = &options->targets;

	if (!targets->values.count) {
		buffer_puts(text, options->command ?: "all processes");
		return;
	}
	buffer_puts(text, nouns[targets->kind]);
	vector_each(value, &targets->values)
		buffer_printf(text, "%s %s", value == targets->values.items ? "" : ",", *value);
	if (targets->kind == SP_TARGET_PID && targets->values.count == 1)
		put_command_of(options, targets->values.items[0], text);
}

static struct error *open_profile(struct run_options *options, const struct module_file *module,
				  struct recording *recording)
{
	AUTO_BUFFER struct buffer subject = { 0 };
	struct utsname machine = { 0 };

	if (!options->writes_profile)
		return NULL;
	uname(&machine);
	describe_subject(options, &subject);

	AUTO_FREE char *host = !is_local(options) && options->host
				       ? must_strdup(options->host->url)
				       : must_printf("%s%s", is_local(options) ? "" : "a guest on ",
						     machine.nodename);

	options->recording = recording;
	return recording_open(recording, module, &options->profile, subject.bytes, host);
}

static struct error *check_targets(const struct run_options *options,
				   const struct module_file *module)
{
	if (!chooses_targets(options) || module_file_info(module, SP_CHOOSES_TARGETS_KEY, NULL))
		return NULL;
	return error_advise(error_new("'%s' was built by a release that knows only one -x process",
				      module->path),
			    "build it again");
}

int launch_module(struct run_options *options)
{
	struct module_file module;
	struct recording recording = { 0 };
	struct transport *transport = NULL;
	int status = 1;
	struct error *error = module_file_open(&module, options->module_path);

	if (!error)
		error = check_targets(options, &module)
				?: open_profile(options, &module, &recording);
	if (!error && options->stream_fd >= 0)
		transport = transport_open_remote(options->stream_fd);
	else if (!error)
		error = transport_open_local(&module.image, &transport);
	if (!error_report(error)) {
		status = frontend_run(options, &module, transport);
		transport_close(transport);
	}
	options->recording = NULL;
	recording_close(&recording);
	module_file_close(&module);
	return status;
}
