/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Requests to stop: SIGINT, SIGTERM, SIGHUP, SIGQUIT and the end of -T. */
#ifndef SPILE_LOADER_SIGNALS_H
#define SPILE_LOADER_SIGNALS_H

#include "lib/util/error.h"

/*
 * Installs the handlers. *wake_fd becomes readable at the first of those signals, and stays so.
 * After SIGUSR2 it is readable until switch_signal_take().
 */
struct error *stop_signals_catch(int *wake_fd);
bool stop_signal_arrived(void);
int stop_signal_number(void); /* of the latest, or 0 */

/* Whether SIGUSR2, which asks for the next output file, has come since the last call. */
bool switch_signal_take(void);

#endif
