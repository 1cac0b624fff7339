/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Limits the share of each CPU that atomic handlers take in a one-second window. Above the budget,
 * events are skipped until the window ends, and any excess is carried into the next window.
 *
 * A probe that has fired only a few times in the window, such as a timer that prints a report,
 * still runs: always if its last run was cheap, and otherwise up to a higher ceiling.
 *
 * Reading the clock costs as much as a small handler. So while a probe is frequent and cheap, only
 * a random sample of its runs is timed, and each stands for the untimed ones that follow it. A run
 * that turns out long is charged in any case; see sp_relax().
 *
 * The state is per CPU, so call these functions with preemption off. An interrupt may race with
 * their updates. That only makes one window imprecise.
 */
#ifndef SPILE_KERNEL_OVERLOAD_H
#define SPILE_KERNEL_OVERLOAD_H

#include <linux/hash.h>
#include <linux/time64.h>

#include "contexts.h"
#include "losses.h"

#define SP_OVERLOAD_BUDGET (NSEC_PER_SEC / 100 * SP_OVERLOAD_PERCENT)
#define SP_OVERLOAD_CEILING (NSEC_PER_SEC / 100 * 85)
#define SP_OVERLOAD_CHEAP_RUN (100 * NSEC_PER_USEC)
#define SP_OVERLOAD_RARE_HITS 16
#define SP_OVERLOAD_GAP_BITS 6 /* so one run in 32 is timed */

struct sp_cpu_load {
	/* By probe; those that share a slot are skipped together. */
	u8 hits[SP_OVERLOAD_SLOTS];
	bool was_costly[SP_OVERLOAD_SLOTS];
	u64 window_start;
	u64 spent;
	u32 draws;
};

static __always_inline unsigned int sp_overload_slot(const struct sp_probe *probe)
{
	return probe->index % SP_OVERLOAD_SLOTS;
}

static inline void sp_overload_next_window(struct sp_cpu_load *load, u64 now)
{
	load->spent -= min(load->spent, (now - load->window_start) / 100 * SP_OVERLOAD_PERCENT);
	load->window_start = now;
	memset(load->hits, 0, sizeof(load->hits));
}

static inline bool sp_overload_skips(struct sp_cpu_load *load, const struct sp_probe *probe,
				     u64 now)
{
	const unsigned int slot = sp_overload_slot(probe);

	if (unlikely((s64)(now - load->window_start) >= NSEC_PER_SEC))
		sp_overload_next_window(load, now);
	if (load->hits[slot] < SP_OVERLOAD_RARE_HITS &&
	    (!load->was_costly[slot] || load->spent <= SP_OVERLOAD_CEILING)) {
		load->hits[slot]++;
		return false;
	}
	return load->spent > SP_OVERLOAD_BUDGET && !sp_script.limits.no_overload;
}

/* Returns how many further runs it has charged in advance. */
static inline u8 sp_overload_charge(struct sp_cpu_load *load, const struct sp_probe *probe,
				    u64 nanoseconds)
{
	const unsigned int slot = sp_overload_slot(probe);
	const bool is_costly = nanoseconds > SP_OVERLOAD_CHEAP_RUN;
	u8 gap = 0;

	/* -t times every run, so it has no use for the shorter path of the untimed ones. */
	if (!is_costly && load->hits[slot] >= SP_OVERLOAD_RARE_HITS && !sp_script.timing)
		gap = hash_32(++load->draws + nanoseconds, SP_OVERLOAD_GAP_BITS);
	load->spent += nanoseconds * (gap + 1);
	load->was_costly[slot] = is_costly;
	return gap;
}

#endif
