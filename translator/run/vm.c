// SPDX-License-Identifier: GPL-2.0-or-later
/* --vm: a guest whose only job is spile-core. It boots while the module is being built. */
#include "lib/util/cleanup.h"
#include "lib/util/paths.h"
#include "translator/run/guest.h"
#include "translator/run/target.h"

static struct guest guest;

static struct error *finish(void)
{
	return guest_stop(&guest);
}

/* For a script that turns out not to compile. */
static void abandon(void)
{
	error_free(finish());
}

static struct error *prepare(struct session *session)
{
	if (session->options.target_pid != 0)
		return error_advise(
			error_new("-x names a process on this machine, which --vm cannot see"),
			"start the program in the guest with -c");

	AUTO_FREE char *core = path_of_helper("spile-core");
	struct guest_job job = { .kernel = session->kernel };
	struct error *error = kernel_check_headers(session->kernel);

	if (error)
		return error;
	vector_push(&job.command, core);
	session_log(session, PASS_RUN, 2, "Booting kernel %s.", session->kernel->release);
	atexit(abandon);
	return guest_start(&guest, &job);
}

static int stream(void)
{
	return guest.stream;
}

const struct target vm_target = { .prepare = prepare, .stream = stream, .finish = finish };
