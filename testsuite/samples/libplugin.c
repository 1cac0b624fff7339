// SPDX-License-Identifier: GPL-2.0-or-later
/* A library for dlopen(). Its variants lie at the same offsets, with other names and frames. */
#include "frames.h"

#ifndef STEP
#define STEP first_step
#define FRAME_SIZE 200
#endif

static FRAME void STEP(void (*callback)(void))
{
	volatile char locals[FRAME_SIZE];

	locals[0] = 0;
	callback();
	locals[1] = locals[0];
}

void plugin_run(void (*callback)(void))
{
	STEP(callback);
	NO_TAIL_CALL();
}
