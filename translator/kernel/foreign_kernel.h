/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Debian's kernels for other architectures, which --vm unpacks in the user's cache. */
#ifndef SPILE_KERNEL_FOREIGN_KERNEL_H
#define SPILE_KERNEL_FOREIGN_KERNEL_H

#include "lib/util/error.h"
#include "translator/architecture.h"

/* The root that they are unpacked in, which need not exist; NULL if there is no cache. */
const char *foreign_kernel_root(const struct architecture *architecture);

/* Downloads and unpacks one, and says so. With no `release`, it is Debian's current one. */
struct error *foreign_kernel_fetch(const struct architecture *architecture, const char *release);

#endif
