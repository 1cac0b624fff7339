/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Requests to stop: SIGINT, SIGTERM, SIGHUP, SIGQUIT and the end of -T. */
#ifndef SPILE_STAPRUN_SIGNALS_H
#define SPILE_STAPRUN_SIGNALS_H

#include "lib/util/error.h"

/* Catches them. *wake_fd becomes readable at the first, and stays so. */
struct error *stop_signals_catch(int *wake_fd);
bool stop_signal_arrived(void);

#endif
