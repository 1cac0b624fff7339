/* SPDX-License-Identifier: GPL-2.0-or-later */
/* stap --merge-profiles: adds up saved profiles and writes the sum in any format. */
#ifndef SPILE_DRIVER_MERGE_PROFILES_H
#define SPILE_DRIVER_MERGE_PROFILES_H

#include "translator/options.h"

struct error *merge_profiles(const struct options *options);

#endif
