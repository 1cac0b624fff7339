/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Values that -G and staprun's arguments give to globals before the begin probes run. */
#ifndef SPILE_KERNEL_SETTINGS_H
#define SPILE_KERNEL_SETTINGS_H

#include "provider.h"

/* Takes "name=value", and reports its own errors. */
bool sp_set_global(const char *setting, size_t size);

#endif
