/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading what CPUs have added, without holding them up. sp_snapshot() is with the context. */
#ifndef SPILE_KERNEL_SNAPSHOT_H
#define SPILE_KERNEL_SNAPSHOT_H

#include "provider.h"

/* Brings every global up to date for end and error, which run alone and take no locks. */
void sp_snapshot_all(struct sp_context *c);

#endif
