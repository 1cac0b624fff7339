// SPDX-License-Identifier: GPL-2.0-or-later
/* Hit counts and cycles for each probe. CPUs share the counters: -t is for finding costs. */
#include <linux/math64.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/timex.h>

#include "messages.h"
#include "timing.h"

struct timing {
	const struct sp_probe *probe;
	atomic64_t hits, cycles;
	u64 least, most;
};

static struct timing *timings;

int sp_timing_create(void)
{
	u32 i;

	if (!sp_script.timing)
		return 0;
	timings = kvcalloc(sp_script.probe_count, sizeof(*timings), GFP_KERNEL);
	if (!timings)
		return -ENOMEM;
	for (i = 0; i < sp_script.probe_count; i++)
		timings[i].least = U64_MAX;
	return 0;
}

void sp_timing_destroy(void)
{
	kvfree(timings);
}

static void extend(u64 *bound, u64 cycles, bool upward)
{
	u64 seen = READ_ONCE(*bound);

	while (upward ? cycles > seen : cycles < seen)
		if (try_cmpxchg(bound, &seen, cycles))
			break;
}

void sp_run_timed(struct sp_context *c)
{
	struct timing *timing = &timings[c->probe->index];
	u64 start = get_cycles(), cycles;

	c->probe->handler(c);
	/* A sleepable handler may have moved to a CPU whose counter lags. */
	cycles = max_t(s64, get_cycles() - start, 0);
	WRITE_ONCE(timing->probe, c->probe);
	atomic64_inc(&timing->hits);
	atomic64_add(cycles, &timing->cycles);
	extend(&timing->least, cycles, false);
	extend(&timing->most, cycles, true);
}

void sp_timing_report(void)
{
	u32 i;

	if (!sp_script.timing)
		return;
	sp_report_text("----- probe hit report: \n");
	for (i = 0; i < sp_script.probe_count; i++) {
		const struct timing *timing = &timings[i];
		u64 hits = atomic64_read(&timing->hits);

		if (hits)
			sp_report_text(
				"%s, hits: %llu, cycles: %llumin/%lluavg/%llumax, from: %s, index: %u\n",
				timing->probe->point, hits, timing->least,
				div64_u64(atomic64_read(&timing->cycles), hits), timing->most,
				timing->probe->name, i);
	}
}
