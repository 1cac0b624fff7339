/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The script's folder in /proc/systemtap, which it shares with every other script that runs. */
#ifndef SPILE_KERNEL_PROVIDERS_PROCFS_DIR_H
#define SPILE_KERNEL_PROVIDERS_PROCFS_DIR_H

#include <linux/proc_fs.h>

/* NULL after reporting an error. */
struct proc_dir_entry *sp_procfs_dir_create(void);
/* Removes all that is in it too, and waits for reads and writes that are under way. */
void sp_procfs_dir_remove(struct proc_dir_entry *folder);

#endif
