/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What handlers of system calls can ask. */
#ifndef SPILE_KERNEL_PROVIDERS_SYSCALL_H
#define SPILE_KERNEL_PROVIDERS_SYSCALL_H

#include "../provider.h"
#include "../arch/syscalls.h"

/* The event's call; or NULL, with no error, in another kind of probe. */
const struct sp_syscall *sp_syscall_of(const struct sp_context *c);

/* An argument, cut to its type. `index` is below SP_SYSCALL_ARGUMENTS. */
sp_long sp_syscall_argument(const struct sp_syscall *call, unsigned int index);

#endif
