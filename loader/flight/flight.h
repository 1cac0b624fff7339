/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Flight-recorder mode: scripts that keep running after staprun returns. Each function returns the
 * exit status.
 */
#ifndef SPILE_LOADER_FLIGHT_FLIGHT_H
#define SPILE_LOADER_FLIGHT_FLIGHT_H

#include "loader/options.h"

int flight_launch(const struct run_options *options); /* -L and -D */
int flight_attach(const struct run_options *options); /* -A */
int flight_delete(const struct run_options *options); /* -d */

#endif
