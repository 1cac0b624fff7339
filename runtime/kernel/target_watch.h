/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells the user of targets that are not running. */
#ifndef SPILE_KERNEL_TARGET_WATCH_H
#define SPILE_KERNEL_TARGET_WATCH_H

void sp_target_watch_start(void);
void sp_target_watch_stop(void); /* also without a start */

#endif
