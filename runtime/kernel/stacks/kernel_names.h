/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names for kernel addresses, from kallsyms. This needs no provider, and suits any context. */
#ifndef SPILE_KERNEL_STACKS_KERNEL_NAMES_H
#define SPILE_KERNEL_STACKS_KERNEL_NAMES_H

#include <linux/kallsyms.h>

#include "../provider.h"
#include "formats/frames.h"

/* The names in *named point into `buffer`. */
void sp_name_kernel_address(u64 address, bool is_exact, char buffer[KSYM_SYMBOL_LEN],
			    struct sp_named_frame *named);

#endif
