/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Requests to end the run: exit(), and errors. Every function here is safe in any context. */
#ifndef SPILE_KERNEL_EXIT_H
#define SPILE_KERNEL_EXIT_H

#include "provider.h"

/* Lets events run their handlers, unless something has already asked to exit. */
void sp_enable_events(void);

/* Ends the run with an error status. The caller reports the cause. */
void sp_session_fail(void);
/* Reports the error that stopped this handler, and ends the run if it is one too many. */
void sp_handler_failed(struct sp_context *c);

bool sp_exit_is_requested(void);
bool sp_session_has_failed(void);
u64 sp_error_count(void);

#endif
