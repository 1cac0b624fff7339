/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Saves the symbols of modules that are unloaded during the run. A stored frame then keeps its
 * name, even if another module is loaded at the same address.
 */
#ifndef SPILE_KERNEL_STACKS_UNLOADED_MODULES_H
#define SPILE_KERNEL_STACKS_UNLOADED_MODULES_H

#include "frames.h"
#include "kernel_names.h"

/*
 * An address's generation is the number of times that module code there has been freed. A kernel
 * frame's flags hold it from this bit up.
 */
#define SP_FRAME_GENERATION_SHIFT 16

int sp_unloaded_modules_open(void);
void sp_unloaded_modules_close(void);

/* These two work in any context. */
u32 sp_address_generation(u64 address);
void sp_name_kernel_frame(const struct sp_frame *frame, char buffer[KSYM_SYMBOL_LEN],
			  struct sp_named_frame *named);

#endif
