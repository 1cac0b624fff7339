/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stages of a run: configure, start, disarm, finish, close. */
#ifndef SPILE_KERNEL_SESSION_H
#define SPILE_KERNEL_SESSION_H

#include "provider.h"

int sp_session_command(u32 type, const void *payload, size_t size);
/* staprun has closed the control file, at any stage. Disarms and frees everything. */
void sp_session_close(void);

#endif
