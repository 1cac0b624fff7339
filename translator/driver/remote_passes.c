// SPDX-License-Identifier: GPL-2.0-or-later
/* Even the parse depends on the kernel, so each kernel's passes have a process to themselves. */
#include "translator/driver/remote_passes.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/driver/passes.h"
#include "translator/run/run.h"

static bool same_kernel(const struct target *one, const struct target *other)
{
	return !strcmp(one->release, other->release) && !strcmp(one->machine, other->machine);
}

/* Takes the first target, and all with its kernel, out of `rest`. */
static target_list take_group(target_list *rest)
{
	target_list group = { 0 }, others = { 0 };

	vector_each(target, rest)
		vector_push(same_kernel(*target, rest->items[0]) ? &group : &others, *target);
	*rest = others;
	return group;
}

/* A script on stdin can be read only once. */
static struct error *save_input(int *copy)
{
	AUTO_BUFFER struct buffer text = { 0 };

	*copy = memfd_create("script", MFD_CLOEXEC);
	if (*copy < 0 || !read_to_end(STDIN_FILENO, &text) ||
	    !write_all(*copy, text.bytes, text.length))
		return error_from_errno("cannot read the script from the standard input");
	return NULL;
}

static int translate_in_child(struct session *session, const target_list *group, int input)
{
	struct options *options = &session->options;

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (input >= 0 && (lseek(input, 0, SEEK_SET) < 0 || dup2(input, STDIN_FILENO) < 0))
		return error_report(error_from_errno("cannot read the script again"));
	if (options->last_pass == PASS_RUN)
		vector_each(target, group)
			vector_push(&session->module_copies, (*target)->module_path);
	options->last_pass = MIN(options->last_pass, PASS_COMPILE);
	options->release = options->release ?: group->items[0]->release;
	options->architecture = options->architecture ?: group->items[0]->machine;
	session->work_dir = NULL;
	return run_passes(session);
}

static bool translate_for(struct session *session, const target_list *group, int input)
{
	int status = -1;

	vector_each(each, group) {
		struct target *target = *each;

		target->module_path = arena_printf("%s/%d.ko", session->work_dir, target->index);
		session_log(session, PASS_RUN, 1, "Remote %d: %s runs kernel %s on %s.",
			    target->index, target->url, target->release, target->machine);
	}
	fflush(NULL);

	pid_t child = fork();

	if (child == 0)
		exit(translate_in_child(session, group, input));
	if (child < 0)
		return !error_report(error_from_errno("cannot start a process"));
	TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
	return status == 0;
}

int run_passes_for_remotes(struct session *session)
{
	const struct options *options = &session->options;
	bool runs = options->last_pass == PASS_RUN;
	AUTO_CLOSE int input = -1;

	if (!session_work_dir(session) ||
	    (!strcmp(options->script_file ?: "", "-") && error_report(save_input(&input))))
		return EXIT_FAILURE;

	target_list rest = run_reach_remotes(session), ready = { 0 };

	while (rest.count) {
		target_list group = take_group(&rest);
		bool is_built = translate_for(session, &group, input);

		vector_each(target, &group) {
			if (is_built)
				vector_push(&ready, *target);
			else if (options->remotes.count > 1)
				error_report(error_new(
					"%s: left out, as there is no module for its kernel %s",
					(*target)->url, (*target)->release));
			if (!is_built || !runs)
				run_dismiss(*target);
		}
	}
	if (runs && ready.count) {
		session_log(session, PASS_RUN, 1, "Pass 5: starting run.");
		if (run_on_targets(session, &ready))
			return EXIT_FAILURE;
	}
	return ready.count == options->remotes.count ? EXIT_SUCCESS : EXIT_FAILURE;
}
