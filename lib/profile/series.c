// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/profile/series.h"

#include <string.h>

#include "lib/object/array.h"

char *profile_series_path(const char *path, time_t time)
{
	const char *name = basename(path);
	const char *suffix = strchrnul(name + (*name == '.'), '.');
	char stamp[sizeof("20300101T120000Z")] = "";
	struct tm parts;

	if (gmtime_r(&time, &parts))
		strftime(stamp, sizeof(stamp), "%Y%m%dT%H%M%SZ", &parts);
	return must_printf("%.*s.%s%s", (int)(suffix - path), path, stamp, suffix);
}

time_t profile_series_add(struct profile_series *series, time_t start)
{
	if (series->times.count && start <= series->times.items[series->times.count - 1])
		start = series->times.items[series->times.count - 1] + 1;
	array_push(&series->times, start);
	return start;
}

time_t profile_series_drop(struct profile_series *series)
{
	time_t *times = series->times.items, oldest = times[0];

	series->has_dropped = true;
	memmove(times, times + 1, --series->times.count * sizeof(*times));
	return oldest;
}
