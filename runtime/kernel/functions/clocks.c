// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Clocks. Only the NMI-safe "fast" accessors are used: the others would spin forever if the handler
 * had interrupted a timekeeping update.
 */
#include <linux/jiffies.h>
#include <linux/sched/clock.h>
#include <linux/timekeeping.h>
#include <linux/timex.h>

#include "../provider.h"
#include "../../core/base/bytes.h"

#define RANDOM_BOUND_MAX (1 << 20)

sp_long sp_gettimeofday_ns(struct sp_context *c)
{
	return ktime_get_real_fast_ns();
}

sp_long sp_ktime_get_ns(struct sp_context *c)
{
	return ktime_get_mono_fast_ns();
}

sp_long sp_local_clock_ns(struct sp_context *c)
{
	return local_clock();
}

sp_long sp_cpu_clock_ns(struct sp_context *c, sp_long cpu)
{
	if (cpu < 0 || cpu >= nr_cpu_ids || !cpu_possible(cpu)) {
		sp_fail(c, "there is no CPU %lld", cpu);
		return 0;
	}
	return cpu_clock(cpu);
}

sp_long sp_get_cycles(struct sp_context *c)
{
	return get_cycles();
}

sp_long sp_jiffies(struct sp_context *c)
{
	return jiffies;
}

sp_long sp_hz(struct sp_context *c)
{
	return HZ;
}

/* The kernel's generator takes a lock, so this hashes the time and a count instead. */
sp_long sp_randint(struct sp_context *c, sp_long bound)
{
	static DEFINE_PER_CPU(u64, draws);
	u64 bits = sp_hash_word(sp_hash_word(0, local_clock()), this_cpu_inc_return(draws));

	if (bound < 0 || bound > RANDOM_BOUND_MAX) {
		sp_fail(c, "range too wide");
		return 0;
	}
	return (u32)sp_hash_word(bits, c->index) * bound >> 32;
}
