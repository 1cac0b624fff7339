/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Timers: at an interval on one CPU, or on every CPU for profiling. */
#include <inttypes.h>
#include <spile/providers/timer.h>

#include "translator/probes/kind.h"

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define LONGEST_INTERVAL (SECOND * 60 * 60 * 24 * 365)
#define MOST_JIFFIES 1000000000

static const struct unit {
	const char *name;
	int64_t nanoseconds;
} units[] = {
	{ "s", SECOND },       { "sec", SECOND },
	{ "ms", MILLISECOND }, { "msec", MILLISECOND },
	{ "us", MICROSECOND }, { "usec", MICROSECOND },
	{ "ns", 1 },	       { "nsec", 1 },
};

static void add_timer(const struct request *request, struct sp_timer_point point)
{
	add_site(request, PROVIDER_TIMER, SITE_ATOMIC)->timer = point;
}

/* `scale` turns the numbers of the probe point into those of the runtime. */
static struct diagnostic *add_interval(const struct request *request, const char *unit,
				       int64_t scale)
{
	int64_t interval = request_number(request, unit, 0);
	struct diagnostic *problem = require_range(request, "randomize", 0, interval);

	if (!problem)
		add_timer(request,
			  (struct sp_timer_point){
				  .interval = interval * scale,
				  .spread = request_number(request, "randomize", 0) * scale,
				  .in_jiffies = request_has(request, "jiffies"),
			  });
	return problem;
}

static struct diagnostic *resolve_time(const struct request *request, const struct unit *unit)
{
	int64_t least = (SP_TIMER_SHORTEST + unit->nanoseconds - 1) / unit->nanoseconds;
	struct diagnostic *problem =
		require_range(request, unit->name, least, LONGEST_INTERVAL / unit->nanoseconds);

	return problem ? problem : add_interval(request, unit->name, unit->nanoseconds);
}

static struct diagnostic *resolve_jiffies(const struct request *request)
{
	struct diagnostic *problem = require_range(request, "jiffies", 1, MOST_JIFFIES);

	return problem ? problem : add_interval(request, "jiffies", 1);
}

static struct diagnostic *resolve_frequency(const struct request *request)
{
	struct diagnostic *problem = require_range(request, "hz", 1, SECOND / SP_TIMER_SHORTEST);

	if (!problem)
		add_timer(request, (struct sp_timer_point){
					   .interval = SECOND / request_number(request, "hz", 1),
					   .on_every_cpu = request_has(request, "profile"),
				   });
	return problem;
}

static struct diagnostic *resolve(const struct request *request)
{
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (request_has(request, units[i].name))
			return resolve_time(request, &units[i]);
	if (request_has(request, "jiffies"))
		return resolve_jiffies(request);
	if (request_has(request, "hz"))
		return resolve_frequency(request);
	add_timer(request, (struct sp_timer_point){
				   .interval = 1, .in_jiffies = true, .on_every_cpu = true });
	return NULL;
}

static const char *const forms[] = {
	"timer.{s,sec,ms,msec,us,usec,ns,nsec,jiffies}(number){,.randomize(number)}",
	"timer.hz(number)",
	"timer.profile{,.tick,.freq.hz(number)}",
	NULL,
};

const struct probe_kind timer_probes = { .forms = forms, .resolve = resolve };
