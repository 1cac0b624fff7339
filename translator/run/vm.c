// SPDX-License-Identifier: GPL-2.0-or-later
/* --vm: a guest whose only job is spile-core. It boots while the module is being built. */
#include <stdlib.h>

#include "lib/util/sysroot.h"
#include "translator/run/foreign.h"
#include "translator/run/guest.h"
#include "translator/run/init/job.h"
#include "translator/run/target.h"

static struct guest guest = { .stream = -1 };

static struct error *finish(UNUSED struct target *target)
{
	return guest_stop(&guest);
}

/* For a script that turns out not to compile. */
static void abandon(void)
{
	error_free(guest_stop(&guest));
}

static struct error *prepare(struct target *target, struct session *session)
{
	if (targets_first_pid(&session->options.targets))
		return error_advise(
			error_new("-x names a process on this machine, which --vm cannot see"),
			"start the program in the guest with -c");

	const char *core = NULL;
	struct guest_job job = { .kernel = session->kernel };
	struct error *error = kernel_check_headers(session->kernel) ?: guest_check_command(session) ?: guest_helper(session, HELPER_INIT, &job.init) ?: guest_helper(session, HELPER_AGENT, &core);

	if (error)
		return error;
	vector_push(&job.command, sysroot() ? arena_printf(JOB_HOST_ROOT "%s", core) : core);
	session_log(session, PASS_RUN, 2, "Booting kernel %s.", session->kernel->release);
	atexit(abandon);
	error = guest_start(&guest, &job);
	target->stream = guest.stream;
	return error;
}

const struct target_kind vm_target = { .prepare = prepare, .finish = finish };
