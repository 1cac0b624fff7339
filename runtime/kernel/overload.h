/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Atomic handlers may use a fixed share of each CPU in each second; past it, events are shed until
 * the second is over. A probe that has hardly fired in that second, such as the timer that prints
 * the report, still runs. Call both functions with preemption off.
 */
#ifndef SPILE_KERNEL_OVERLOAD_H
#define SPILE_KERNEL_OVERLOAD_H

#include <linux/percpu.h>
#include <linux/time64.h>

#include "losses.h"

#define SP_OVERLOAD_BUDGET (NSEC_PER_SEC / 100 * SP_OVERLOAD_PERCENT)
#define SP_OVERLOAD_RARE_HITS 16
#define SP_OVERLOAD_SLOTS 64

struct sp_cpu_load {
	u64 window_start;
	u64 spent;
	u8 hits[SP_OVERLOAD_SLOTS]; /* by probe; those that share a slot are shed together */
};

static DEFINE_PER_CPU(struct sp_cpu_load, sp_cpu_load);

/* An interrupt may garble the figures for one window, which costs nothing but precision. */
static inline bool sp_overload_sheds(const struct sp_probe *probe, u64 now)
{
	struct sp_cpu_load *load = this_cpu_ptr(&sp_cpu_load);
	u8 *hits = &load->hits[probe->index % SP_OVERLOAD_SLOTS];

	if (unlikely((s64)(now - load->window_start) >= NSEC_PER_SEC))
		*load = (struct sp_cpu_load){ .window_start = now };
	if (*hits < SP_OVERLOAD_RARE_HITS) {
		++*hits;
		return false;
	}
	return load->spent > SP_OVERLOAD_BUDGET && !sp_script.limits.no_overload;
}

static inline void sp_overload_charge(u64 nanoseconds)
{
	this_cpu_add(sp_cpu_load.spent, nanoseconds);
}

#endif
