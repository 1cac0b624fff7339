/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a guest needs when this machine's programs cannot run in it. */
#ifndef SPILE_RUN_FOREIGN_H
#define SPILE_RUN_FOREIGN_H

#include "lib/util/error.h"
#include "translator/session.h"

enum helper {
	HELPER_INIT,
	HELPER_AGENT,
};

/* The installed program if the session's guest can run it; else a static one, built and cached. */
struct error *guest_helper(struct session *session, enum helper helper, const char **path);

/* Fails, with the remedy, if the -c command is sure not to start in the guest. */
struct error *guest_check_command(const struct session *session);

#endif
