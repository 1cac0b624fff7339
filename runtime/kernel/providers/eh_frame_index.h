/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the extent of a function by the search table in an ELF file's .eh_frame_hdr. */
#ifndef SPILE_KERNEL_PROVIDERS_EH_FRAME_INDEX_H
#define SPILE_KERNEL_PROVIDERS_EH_FRAME_INDEX_H

#include <linux/fs.h>

/*
 * The last function with an FDE that starts at or before `offset`, as file offsets. Both are 0 if
 * there is none. False if the file has no table, like most static programs. The file is not
 * trusted. Sleeps.
 */
bool sp_find_fde(struct file *file, loff_t offset, loff_t *start, loff_t *end);

#endif
