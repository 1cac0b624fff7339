/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A machine that modules run on. A new kind is one more table like this, chosen in run.c. */
#ifndef SPILE_RUN_TARGET_H
#define SPILE_RUN_TARGET_H

#include "lib/util/error.h"
#include "translator/session.h"

struct target {
	/* Before the build: fails if the target cannot run the module. It may start slow work. */
	struct error *(*prepare)(struct session *session);
	/* Lends a stream to a spile-core on the target. NULL if staprun is to start its own. */
	int (*stream)(void);
	/* After staprun has ended: fails if the target did. May be NULL. */
	struct error *(*finish)(void);
};

extern const struct target local_target;
extern const struct target vm_target;

#endif
