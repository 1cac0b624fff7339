/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables behind symfile() and its kin, for the kernel and the modules that a script names. */
#ifndef SPILE_LOADER_STACKS_KERNEL_LINES_H
#define SPILE_LOADER_STACKS_KERNEL_LINES_H

#include "loader/stacks/kernel_source.h"
#include "loader/stacks/upload.h"

void upload_kernel_lines(struct kernel_source *source, struct uploader *uploader);

#endif
