/* SPDX-License-Identifier: GPL-2.0-or-later */
/* begin, end and error probes, and the handlers that send a profile during the run. */
#ifndef SPILE_PROVIDERS_SESSION_H
#define SPILE_PROVIDERS_SESSION_H

#include <spile/script.h>

enum sp_session_phase {
	SP_PHASE_BEGIN,
	SP_PHASE_END,
	SP_PHASE_ERROR,
	/* For SP_COMMAND_SEND_PROFILE, while events run. Only the first takes locks. */
	SP_PHASE_SWAP_PROFILE,
	SP_PHASE_SEND_PROFILE,
};

struct sp_session_point {
	struct sp_probe probe;
	enum sp_session_phase phase;
	sp_long sequence; /* lower runs first; equals run in the table's order */
};

extern const struct sp_provider sp_session_provider;

#endif
