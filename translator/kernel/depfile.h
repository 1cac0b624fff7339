/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The dependency file that a compiler writes with -MD: the files that it read, as a make rule. */
#ifndef SPILE_KERNEL_DEPFILE_H
#define SPILE_KERNEL_DEPFILE_H

#include "lib/util/error.h"
#include "lib/util/vector.h"

/* Appends their absolute paths. `folder` is where the compiler ran. */
struct error *depfile_read(const char *path, const char *folder, string_list *inputs);

#endif
