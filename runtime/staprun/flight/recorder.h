/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The process that a detached script prints to, and what it says to one client at a time.
 *
 * The client asks for each record. Asking again shows that the last one has been written out; one
 * that was not is kept for the next client, so that killing a client loses nothing. A recorder may
 * outlast an upgrade of staprun, so these numbers and layouts never change their meaning.
 */
#ifndef SPILE_STAPRUN_FLIGHT_RECORDER_H
#define SPILE_STAPRUN_FLIGHT_RECORDER_H

#include "runtime/staprun/options.h"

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
