/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Facts about the kernel that this process runs on. Only libc is needed. */
#ifndef SPILE_UTIL_RUNNING_KERNEL_H
#define SPILE_UTIL_RUNNING_KERNEL_H

#include "lib/util/error.h"

/* The last bytes of a signed module. */
#define MODULE_SIGNATURE_MARK "~Module signature appended~\n"

/* Why this process cannot load a tracing module, or NULL. */
struct error *running_kernel_check_loading(void);

/* The three parts of that. */
struct error *running_kernel_check_modules(void);
struct error *running_kernel_check_privilege(void);
struct error *running_kernel_check_lockdown(void);

bool running_kernel_is_locked_down(void);
bool running_kernel_needs_signature(void);

/* In hex, for the caller to free; NULL if it is not known. */
char *running_kernel_build_id(void);

#endif
