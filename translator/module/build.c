// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the build's tools, and keeps parallel builds from repeating each other's work. */
#include "translator/module/build.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/util/cleanup.h"

void append_strings(string_list *list, const string_list *more)
{
	vector_each(item, more)
		vector_push(list, *item);
}

void append_words(string_list *list, ...)
{
	va_list words;

	va_start(words, list);
	for (const char *word; (word = va_arg(words, const char *));)
		vector_push(list, word);
	va_end(words);
}

static struct cache_key kernel_key(const struct session *session)
{
	static const char *const files[] = { ".config", "Module.symvers", "Makefile",
					     "include/generated/autoconf.h" };
	const struct kernel *kernel = session->kernel;
	AUTO_FREE char *folder = realpath(kernel->build_dir, NULL);
	struct cache_key key = { 0 };

	cache_key_add_text(&key, folder ? folder : kernel->build_dir);
	for (size_t i = 0; i < COUNT_OF(files); i++)
		cache_key_add_stamp(&key, arena_printf("%s/%s", kernel->build_dir, files[i]));
	vector_each(variable, &session->options.make_variables)
		cache_key_add_text(&key, *variable);
	return key;
}

struct error *build_open(struct build *build, struct session *session)
{
	*build = (struct build){ .session = session, .kernel = session->kernel, .lock = -1 };

	struct error *error =
		kernel_check_version(build->kernel) ?: kernel_check_headers(build->kernel);

	if (error)
		return error;

	/* The tools run in another folder. */
	const char *folder = session_work_dir(session);
	AUTO_FREE char *absolute = folder ? realpath(folder, NULL) : NULL;

	if (!absolute)
		return error_new("there is no folder to build the module in");
	build->folder = arena_strdup(absolute);
	build->kernel_key = kernel_key(session);
	return NULL;
}

void build_close(struct build *build)
{
	build_progress(build, NULL);
	cleanup_close(&build->lock);
}

const char *runtime_path(const struct build *build, const char *name)
{
	return arena_printf("%s/%s", build->runtime.top, name);
}

const char *build_path(const struct build *build, const char *name)
{
	return arena_printf("%s/%s", build->folder, name);
}

void build_lock(struct build *build)
{
	if (build->lock >= 0)
		return;
	build_progress(build, "waiting for another stap");
	build->lock = cache_lock("kernel", &build->kernel_key);
}

void build_progress(struct build *build, const char *activity)
{
	if (activity && build->session->options.verbosity[PASS_COMPILE] <= 1 &&
	    isatty(STDERR_FILENO) && strcmp(getenv("TERM") ?: "", "dumb") != 0) {
		fprintf(stderr, "\rBuilding the runtime: %s\033[K", activity);
		build->shows_progress = true;
	} else if (build->shows_progress) {
		fputs("\r\033[K", stderr);
		build->shows_progress = false;
	}
}

static void log_command(const struct build *build, const string_list *arguments)
{
	AUTO_BUFFER struct buffer line = { 0 };

	vector_each(argument, arguments)
		buffer_printf(&line, " %s", *argument);
	session_log(build->session, PASS_COMPILE, 2, "Running%s", buffer_text(&line));
}

struct error *tool_start(struct build *build, string_list arguments, struct process *process)
{
	const char *const environment[] = {
		"LC_ALL=C",
		/* Debian's objtool chooses its program by this. */
		arena_printf("SRCARCH=%s", build->kernel->architecture->kbuild_name),
		arena_printf("TMPDIR=%s", build->folder),
		"ARCH",
		"CPATH",
		"CROSS_COMPILE",
		"C_INCLUDE_PATH",
		"GNUMAKEFLAGS",
		"KBUILD_EXTMOD",
		"KBUILD_OUTPUT",
		"KCFLAGS",
		"KCONFIG_CONFIG",
		"KCPPFLAGS",
		"MAKEFLAGS",
		"MAKELEVEL",
		"MFLAGS",
		NULL,
	};

	log_command(build, &arguments);
	vector_push(&arguments, NULL);

	struct error *error = process_start(process, &(struct command){
							     .arguments = arguments.items,
							     .environment = environment,
							     .folder = build->kernel->build_dir,
						     });

	if (error && error->code == ENOENT)
		return error_advise(
			error,
			"building a module needs it: install make, binutils and the compiler that built the kernel");
	return error;
}

struct error *tool_finish(struct build *build, struct process *process, const char *action)
{
	AUTO_BUFFER struct buffer output = { 0 };
	int status = process_wait(process, &output);

	while (output.length > 0 && output.bytes[output.length - 1] == '\n')
		buffer_resize(&output, output.length - 1);
	if (status != 0 && output.length == 0)
		return error_new("cannot %s: a tool ended with status %d", action, status);
	if (status != 0)
		return error_new("cannot %s:\n%s", action, buffer_text(&output));
	if (output.length > 0 && build->session->options.verbosity[PASS_COMPILE] > 0) {
		build_progress(build, NULL);
		session_log(build->session, PASS_COMPILE, 1, "%s", buffer_text(&output));
	}
	return NULL;
}

struct error *tool_run(struct build *build, string_list arguments, const char *action)
{
	struct process process = { 0 };
	struct error *error = tool_start(build, arguments, &process);

	return error ? error : tool_finish(build, &process, action);
}
