/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the earlier version of a file that a process still runs after an upgrade. */
#ifndef SPILE_KERNEL_PROVIDERS_REPLACED_FILES_H
#define SPILE_KERNEL_PROVIDERS_REPLACED_FILES_H

#include <linux/fs.h>

/*
 * A deleted file that had the name of `file`, and that a process of the target set, or without a
 * target any process, has mapped as code. The caller puts it. NULL if there is none.
 */
struct file *sp_find_replaced_file(struct file *file, pid_t *process_id);

#endif
