// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel that stap itself runs on. */
#include <sys/utsname.h>

#include "lib/util/running_kernel.h"
#include "translator/kernel/kernel.h"
#include "translator/run/target.h"

static struct error *identify(struct target *target)
{
	struct utsname host = { 0 };

	uname(&host);
	target->release = arena_strdup(host.release);
	target->machine = arena_strdup(host.machine);
	return running_kernel_check_loading();
}

static struct error *prepare(UNUSED struct target *target, struct session *session)
{
	struct utsname host = { 0 };

	if (session->kernel->is_running)
		return running_kernel_check_loading();
	uname(&host);
	return error_advise(error_new("a module for kernel %s cannot run on this machine's %s",
				      session->kernel->release, host.release),
			    "add --vm to run it in a virtual machine, or -p4 only to build it");
}

const struct target_kind local_target = { .identify = identify, .prepare = prepare };
