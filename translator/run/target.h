/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A machine that modules run on. A new kind is one more table like these, chosen in run.c. */
#ifndef SPILE_RUN_TARGET_H
#define SPILE_RUN_TARGET_H

#include "lib/util/error.h"
#include "lib/util/process.h"
#include "translator/session.h"

struct target {
	const struct target_kind *kind;
	int stream; /* to staprun's core on the target; -1 if staprun is to start its own */
	const char *module_path;

	/* Only for one that --remote names. */
	const char *url;
	int index;
	const char *release, *machine; /* as its uname has them */
	int timeout_seconds;	       /* a silence of so many ends the run; or 0 */
	struct process carrier;	       /* of the stream */
};

typedef VECTOR(struct target *) target_list;

/* In the order of a run. A kind leaves NULL for what it does not need. */
struct target_kind {
	/*
	 * For --remote. All targets are called before any is asked, so that they answer together.
	 */
	struct error *(*call)(struct target *target);
	struct error *(*identify)(struct target *target);
	/* Before the build: fails if the target cannot run the module. It may start slow work. */
	struct error *(*prepare)(struct target *target, struct session *session);
	/* Lets go of it, and fails if it did. */
	struct error *(*finish)(struct target *target);
};

extern const struct target_kind local_target, vm_target, ssh_target;

#endif
