/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The recorder is the process that keeps a detached script's output. It serves one client at a
 * time.
 *
 * The client requests each record, and its next request acknowledges that record. One that is not
 * acknowledged is kept for the next client, so killing a client loses nothing. A recorder may
 * outlive an upgrade of staprun, so these numbers and layouts never change their meaning.
 */
#ifndef SPILE_LOADER_FLIGHT_RECORDER_H
#define SPILE_LOADER_FLIGHT_RECORDER_H

#include "loader/options.h"

enum flight_record {
	/* To the recorder. The first two are each answered by one record. */
	FLIGHT_TAKE = 0x20000,
	FLIGHT_AWAIT_ARMING, /* like TAKE, but leaves the output unless the run fails */
	FLIGHT_STOP,
	FLIGHT_DELETE, /* stops, and drops the output */

	/* To the client. */
	FLIGHT_OUTPUT,
	FLIGHT_MESSAGES,
	FLIGHT_WARNING, /* the recorder's own */
	FLIGHT_ARMED,
	FLIGHT_ENDED, /* a byte with the exit status; the module and the recorder are gone */
	FLIGHT_BUSY,
};

/* Runs the module and serves `client`, then whoever connects to `listener`. */
int recorder_run(const struct run_options *options, const char *name, int listener, int client);

#endif
