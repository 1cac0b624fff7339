/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The folder in /proc from which staprun reads objects; see <spile/stack_protocol.h>. */
#ifndef SPILE_KERNEL_STACKS_FOLDER_H
#define SPILE_KERNEL_STACKS_FOLDER_H

#include "objects.h"

int sp_folder_open(void);
void sp_folder_close(void);

/* Lets go of the file of an object that staprun is done with, so that it can be unmounted. */
void sp_folder_withdraw(struct sp_object *object);

#endif
