/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Limits the share of each CPU that atomic handlers take in a one-second window. Above the budget,
 * events are skipped until the window ends, and any excess is carried into the next window.
 *
 * A probe that has fired only a few times in the window, such as a timer that prints a report,
 * still runs: always if its last run was cheap, and otherwise up to a higher ceiling. The state is
 * per CPU, so call these functions with preemption off.
 */
#ifndef SPILE_KERNEL_OVERLOAD_H
#define SPILE_KERNEL_OVERLOAD_H

#include <linux/percpu.h>
#include <linux/time64.h>

#include "losses.h"

#define SP_OVERLOAD_BUDGET (NSEC_PER_SEC / 100 * SP_OVERLOAD_PERCENT)
#define SP_OVERLOAD_CEILING (NSEC_PER_SEC / 100 * 85)
#define SP_OVERLOAD_CHEAP_RUN (100 * NSEC_PER_USEC)
#define SP_OVERLOAD_RARE_HITS 16
#define SP_OVERLOAD_SLOTS 64

struct sp_cpu_load {
	u64 window_start;
	u64 spent;
	/* By probe; those that share a slot are skipped together. */
	u8 hits[SP_OVERLOAD_SLOTS];
	bool was_costly[SP_OVERLOAD_SLOTS];
};

static DEFINE_PER_CPU(struct sp_cpu_load, sp_cpu_load);

static inline void sp_overload_next_window(struct sp_cpu_load *load, u64 now)
{
	load->spent -= min(load->spent, (now - load->window_start) / 100 * SP_OVERLOAD_PERCENT);
	load->window_start = now;
	memset(load->hits, 0, sizeof(load->hits));
}

/* An interrupt may race with these updates. That only makes one window imprecise. */
static inline bool sp_overload_skips(const struct sp_probe *probe, u64 now)
{
	struct sp_cpu_load *load = this_cpu_ptr(&sp_cpu_load);
	unsigned int slot = probe->index % SP_OVERLOAD_SLOTS;

	if (unlikely((s64)(now - load->window_start) >= NSEC_PER_SEC))
		sp_overload_next_window(load, now);
	if (load->hits[slot] < SP_OVERLOAD_RARE_HITS &&
	    (!load->was_costly[slot] || load->spent <= SP_OVERLOAD_CEILING)) {
		load->hits[slot]++;
		return false;
	}
	return load->spent > SP_OVERLOAD_BUDGET && !sp_script.limits.no_overload;
}

static inline void sp_overload_charge(const struct sp_probe *probe, u64 nanoseconds)
{
	this_cpu_add(sp_cpu_load.spent, nanoseconds);
	this_cpu_write(sp_cpu_load.was_costly[probe->index % SP_OVERLOAD_SLOTS],
		       nanoseconds > SP_OVERLOAD_CHEAP_RUN);
}

#endif
