/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points that say where objects were loaded, for the addresses of their variables. */
#ifndef SPILE_KERNEL_ACCESS_ADDRESSES_H
#define SPILE_KERNEL_ACCESS_ADDRESSES_H

#include "../provider.h"

static inline bool sp_is_named(const char *name, sp_string wanted)
{
	return !strncmp(name, wanted.bytes, wanted.length) && !name[wanted.length];
}

#endif
