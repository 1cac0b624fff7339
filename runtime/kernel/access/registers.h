/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Access to the registers that were saved when a probe fired. */
#ifndef SPILE_KERNEL_ACCESS_REGISTERS_H
#define SPILE_KERNEL_ACCESS_REGISTERS_H

#include "../provider.h"

/* The event's registers, or NULL with an error raised. */
struct pt_regs *sp_require_registers(struct sp_context *c);

#endif
