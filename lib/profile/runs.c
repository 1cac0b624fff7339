// SPDX-License-Identifier: GPL-2.0-or-later
/* Describes the runs that a profile comes from. What differs among them is left out. */
#include "lib/profile/profile.h"

#include <string.h>
#include <time.h>

#define SECOND 1000000000ULL
#define SEPARATOR " · "

static size_t count_hosts(const struct profile_run *runs, size_t count)
{
	size_t hosts = 0;

	for (size_t i = 0; i < count; i++) {
		size_t first = 0;

		while (strcmp(runs[first].host, runs[i].host) != 0)
			first++;
		hosts += first == i;
	}
	return hosts;
}

void describe_runs(const struct profile_run *runs, size_t count, struct buffer *text)
{
	if (!count)
		return;

	struct profile_run all = runs[0];
	size_t hosts = count_hosts(runs, count);
	char date[sizeof("2000-01-01 00:00:00 UTC")] = "";
	struct tm parts;

	for (const struct profile_run *run = runs + 1; run < runs + count; run++) {
		all.start = run->start < all.start ? run->start : all.start;
		all.duration += run->duration;
		if (run->period != all.period)
			all.period = 0;
		if (strcmp(run->command, runs->command) != 0)
			all.command = NULL;
	}
	if (gmtime_r(&(time_t){ (time_t)(all.start / SECOND) }, &parts))
		strftime(date, sizeof(date), "%F %T UTC", &parts);
	if (hosts > 1)
		buffer_printf(text, "%zu hosts", hosts);
	else
		buffer_puts(text, all.host);
	buffer_printf(text, SEPARATOR "%s" SEPARATOR "%.1f s", date, (double)all.duration / SECOND);
	if (count > 1)
		buffer_printf(text, " in %zu runs", count);
	if (all.period)
		buffer_printf(text, " at %.0f Hz", (double)SECOND / (double)all.period);
	if (all.command)
		buffer_printf(text, SEPARATOR "%s", all.command);
}
