/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of the profiles that a long run writes, and the removal of the oldest. */
#ifndef SPILE_PROFILE_SERIES_H
#define SPILE_PROFILE_SERIES_H

#include <stdbool.h>
#include <time.h>

#include "lib/util/vector.h"

#define PROFILE_SERIES_DEFAULT_LENGTH 1000

struct profile_series {
	VECTOR(time_t) times; /* of the profiles that exist, oldest first */
	bool has_dropped;
};

/* "cpu.pb.gz" gives "cpu.20300101T120000Z.pb.gz". The caller frees it. */
char *profile_series_path(const char *path, time_t time);

/* Adds a profile, and returns the time to name it for: `start`, unless that name is taken. */
time_t profile_series_add(struct profile_series *series, time_t start);

/* Forgets the oldest profile, and returns its time. */
time_t profile_series_drop(struct profile_series *series);

#endif
