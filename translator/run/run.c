// SPDX-License-Identifier: GPL-2.0-or-later
/* stap stays while staprun runs, to pass signals on and to clean up afterwards. */
#include "translator/run/run.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/paths.h"
#include "lib/util/process.h"
#include "translator/run/target.h"

#define SIGNAL_STATUS_BASE 128

static const struct target *target_of(const struct session *session)
{
	return session->options.vm ? &vm_target : &local_target;
}

struct error *run_check_target(struct session *session)
{
	return target_of(session)->prepare(session);
}

static string_list staprun_command(const struct options *options, const char *module_path,
				   int stream)
{
	AUTO_FREE char *staprun = path_of_program("staprun");
	string_list words = { 0 };

	vector_push(&words, arena_strdup(staprun));
	if (stream >= 0)
		vector_push(&words, arena_printf("--connect=%d", stream));
	for (int level = 1; level < options->verbosity[PASS_RUN]; level++)
		vector_push(&words, "-v");
	if (options->command) {
		vector_push(&words, "-c");
		vector_push(&words, options->command);
	}
	if (options->target_pid != 0)
		vector_push(&words, arena_printf("-x%d", options->target_pid));
	for (int format = 0; format < PROFILE_FORMATS; format++)
		if (options->profile_paths[format])
			vector_push(&words, arena_printf("%s=%s", profile_format_flag(format),
							 options->profile_paths[format]));
	vector_each(word, &options->staprun_arguments)
		vector_push(&words, *word);
	vector_push(&words, "--");
	vector_push(&words, module_path);
	vector_each(setting, &options->global_settings)
		vector_push(&words, *setting);
	vector_push(&words, NULL);
	return words;
}

static bool has_ended(pid_t pid)
{
	siginfo_t child = { 0 };

	return waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid != 0;
}

/* Ctrl-C comes from the kernel and reaches staprun directly; a hangup may reach only us. */
static void forward_signals(pid_t staprun, const sigset_t *signals)
{
	while (!has_ended(staprun)) {
		siginfo_t info;
		int number = sigwaitinfo(signals, &info);

		if (number > 0 && number != SIGCHLD &&
		    (info.si_code != SI_KERNEL || number == SIGHUP))
			kill(staprun, number);
	}
}

int run_module(struct session *session, const char *module_path)
{
	static const int awaited[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	const struct target *target = target_of(session);
	int stream = target->stream ? target->stream() : -1;
	struct command command = {
		.arguments = staprun_command(&session->options, module_path, stream).items,
		.passed_fds = &stream,
		.passed_fd_count = stream >= 0,
		.shares_stdio = true,
	};
	struct process staprun = { .status = EXIT_FAILURE };
	sigset_t signals;

	/* They stay blocked: all that follows is cleaning up, which a late one must not stop. */
	sigemptyset(&signals);
	for (size_t i = 0; i < COUNT_OF(awaited); i++)
		sigaddset(&signals, awaited[i]);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	fflush(NULL);
	if (!error_report(error_advise(process_start(&staprun, &command), "install Spile again")))
		forward_signals(staprun.pid, &signals);

	int status = process_wait(&staprun, NULL);

	if (status > SIGNAL_STATUS_BASE)
		error_report(error_new("staprun was ended by a signal: %s",
				       strsignal(status - SIGNAL_STATUS_BASE)));
	if (target->finish && error_report(target->finish()))
		status = EXIT_FAILURE;
	return status > SIGNAL_STATUS_BASE ? EXIT_FAILURE : status;
}
