/* SPDX-License-Identifier: GPL-2.0-or-later */
/* stap --merge-profiles and --diff-profiles, which read saved profiles and run nothing. */
#ifndef SPILE_DRIVER_SAVED_PROFILES_H
#define SPILE_DRIVER_SAVED_PROFILES_H

#include "translator/options.h"

struct error *merge_profiles(const struct options *options);
struct error *compare_profiles(const struct options *options);

#endif
