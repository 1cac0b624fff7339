// SPDX-License-Identifier: GPL-2.0-or-later
/* stap stays while staprun runs, to pass signals on and to clean up afterwards. */
#include "translator/run/run.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/paths.h"
#include "lib/util/text.h"

#define SIGNAL_STATUS_BASE 128

static struct target sole_target = { .stream = -1 };

struct error *run_check_target(struct session *session)
{
	sole_target.kind = session->options.vm ? &vm_target : &local_target;
	return sole_target.kind->prepare(&sole_target, session);
}

void run_dismiss(struct target *target)
{
	if (target->kind->finish)
		error_free(target->kind->finish(target));
}

target_list run_reach_remotes(const struct session *session)
{
	const string_list *urls = &session->options.remotes;
	target_list called = { 0 }, reached = { 0 };

	for (size_t i = 0; i < urls->count; i++) {
		struct target *target = arena_new(struct target);

		*target = (struct target){ .stream = -1, .url = urls->items[i], .index = (int)i };
		target->kind = starts_with(target->url, "direct:") ? &local_target : &ssh_target;
		if (!target->kind->call || !error_report(target->kind->call(target)))
			vector_push(&called, target);
	}
	vector_each(target, &called)
		if (!error_report((*target)->kind->identify(*target)))
			vector_push(&reached, *target);
	return reached;
}

static void add_target(string_list *words, const struct target *target)
{
	if (target->url) {
		vector_push(words, arena_printf("--host=%d,%d,%d,%s,%s", target->index,
						target->stream, target->timeout_seconds,
						target->url, target->module_path));
		return;
	}
	if (target->stream >= 0)
		vector_push(words, arena_printf("--connect=%d", target->stream));
	vector_push(words, target->module_path);
}

static string_list staprun_command(const struct options *options, const target_list *targets)
{
	AUTO_FREE char *staprun = path_of_staprun();
	string_list words = { 0 };

	vector_push(&words, arena_strdup(staprun));
	if (options->detaches)
		vector_push(&words, options->has_output_file ? "-D" : "-L");
	for (int level = 1; level < options->verbosity[PASS_RUN]; level++)
		vector_push(&words, "-v");
	if (options->command) {
		vector_push(&words, "-c");
		vector_push(&words, options->command);
	}
	for (int format = 0; format < PROFILE_FORMATS; format++)
		if (options->profile.paths[format])
			vector_push(&words, arena_printf("%s=%s", profile_format_flag(format),
							 options->profile.paths[format]));
	if (options->profile.title)
		vector_push(&words, arena_printf("--title=%s", options->profile.title));
	if (options->profile.is_inverted)
		vector_push(&words, "--inverted");
	vector_each(word, &options->staprun_arguments)
		vector_push(&words, *word);
	vector_each(target, targets)
		add_target(&words, *target);
	vector_each(setting, &options->global_settings)
		vector_push(&words, *setting);
	vector_push(&words, NULL);
	return words;
}

/* Ctrl-C comes from the kernel and reaches staprun directly; a hangup may reach only us. */
static void forward_signals(const struct process *staprun, const sigset_t *signals)
{
	while (!process_has_ended(staprun)) {
		siginfo_t info;
		int number = sigwaitinfo(signals, &info);

		if (number > 0 && number != SIGCHLD &&
		    (info.si_code != SI_KERNEL || number == SIGHUP))
			kill(staprun->pid, number);
	}
}

int run_on_targets(struct session *session, const target_list *targets)
{
	static const int awaited[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR2 };
	VECTOR(int) streams = { 0 };

	vector_each(target, targets)
		if ((*target)->stream >= 0)
			vector_push(&streams, (*target)->stream);

	struct command command = {
		.arguments = staprun_command(&session->options, targets).items,
		.passed_fds = streams.items,
		.passed_fd_count = streams.count,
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
		forward_signals(&staprun, &signals);

	int status = process_wait(&staprun, NULL);

	if (status > SIGNAL_STATUS_BASE)
		error_report(error_new("staprun was ended by a signal: %s",
				       strsignal(status - SIGNAL_STATUS_BASE)));
	vector_each(target, targets)
		if ((*target)->kind->finish && error_report((*target)->kind->finish(*target)))
			status = EXIT_FAILURE;
	return status > SIGNAL_STATUS_BASE ? EXIT_FAILURE : status;
}

int run_module(struct session *session, const char *module_path)
{
	target_list targets = { 0 };

	sole_target.module_path = module_path;
	vector_push(&targets, &sole_target);
	return run_on_targets(session, &targets);
}
