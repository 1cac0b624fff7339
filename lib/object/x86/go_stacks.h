/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rules that cross from the system stack of an x86-64 Go program to the goroutine's stack. */
#ifndef SPILE_OBJECT_X86_GO_STACKS_H
#define SPILE_OBJECT_X86_GO_STACKS_H

#include "lib/object/unwind/compiler.h"

row_list rows_from_go_stack_switches(struct compiler *compiler);

#endif
