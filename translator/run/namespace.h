/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Namespaces for a child that is about to become virtiofsd. Each call fails if they are forbidden.
 */
#ifndef SPILE_RUN_NAMESPACE_H
#define SPILE_RUN_NAMESPACE_H

#include "lib/util/error.h"

/* Makes an ordinary user root of a namespace, with no more rights outside it than before. */
bool namespace_become_root(void);

/* Tries that in a child, and then dropping the user's groups. The remedy is a command. */
struct error *namespace_check(void);

/* Makes every mount read-only, for this process alone. */
bool namespace_freeze_mounts(void);

#endif
