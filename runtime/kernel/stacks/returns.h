/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The return addresses that return probes in user space have taken. */
#ifndef SPILE_KERNEL_STACKS_RETURNS_H
#define SPILE_KERNEL_STACKS_RETURNS_H

#include "../arch/stack_host.h"

/*
 * For a moment at each end of a probed call, the kernel has the return address in neither the
 * stack nor its list. The uprobe provider calls this just before both, if it is linked in.
 */
void sp_note_return_probe(struct pt_regs *regs, bool has_returned);

#endif
