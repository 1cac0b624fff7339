/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The idioms of x86 code that the compiler recognises where there is no unwind data. */
#ifndef SPILE_OBJECT_UNWIND_X86_CODE_H
#define SPILE_OBJECT_UNWIND_X86_CODE_H

#include "lib/object/unwind/compiler.h"

/* False for a machine that the walker does not know. */
bool unwind_machine(const GElf_Ehdr *header, enum sp_unwind_machine *machine);

/* The distance to the first instruction that sets up a frame pointer, or `size`. */
size_t find_prologue(const struct compiler *compiler, const uint8_t *code, size_t size);

/* How many bytes at a function's start run before it can have touched the stack. */
size_t entry_length(const uint8_t *code, size_t size);

/* Adds the rows for signal trampolines and for the end of glibc's clone(). */
void add_system_call_rows(struct compiler *compiler, row_list *rows, uint64_t start, uint64_t end);

#endif
