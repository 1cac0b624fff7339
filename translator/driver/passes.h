/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The five passes, in order. */
#ifndef SPILE_DRIVER_PASSES_H
#define SPILE_DRIVER_PASSES_H

#include "translator/session.h"

/* Runs them up to the one that the options name, and returns stap's exit status. */
int run_passes(struct session *session);

#endif
