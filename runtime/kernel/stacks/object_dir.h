/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The procfs directory from which staprun reads objects; see formats/stack_protocol.h. */
#ifndef SPILE_KERNEL_STACKS_OBJECT_DIR_H
#define SPILE_KERNEL_STACKS_OBJECT_DIR_H

#include "objects.h"

int sp_object_dir_open(void);
void sp_object_dir_close(void);

/* Removes an object's entry and closes its file, so that the file system can be unmounted. */
void sp_object_dir_remove(struct sp_object *object);

#endif
