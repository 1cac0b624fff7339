/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Timer probes. */
#ifndef SPILE_PROVIDERS_TIMER_H
#define SPILE_PROVIDERS_TIMER_H

#include <spile/script.h>

/* In nanoseconds. A shorter interval would leave a CPU little time for anything else. */
#define SP_TIMER_SHORTEST 100000

struct sp_timer_point {
	struct sp_probe probe;
	sp_u64 interval; /* in nanoseconds, unless in_jiffies */
	sp_u64 spread;	 /* each interval is up to this much longer or shorter */
	bool in_jiffies;
	bool on_every_cpu;
	bool is_deferred; /* its handler runs in a worker */
};

extern const struct sp_provider sp_timer_provider;

#endif
