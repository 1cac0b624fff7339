/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The locks on a script's globals. sp_take_locks() is declared with the context. */
#ifndef SPILE_KERNEL_LOCKS_H
#define SPILE_KERNEL_LOCKS_H

#include "invocation.h"

int sp_locks_create(void);
void sp_locks_destroy(void);

void sp_release_locks(struct sp_invocation *invocation);

#endif
