/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds where the code of a symbol of size 0 ends. Assemblers leave the size 0 unless told. */
#ifndef SPILE_OBJECT_SYMBOL_EXTENT_H
#define SPILE_OBJECT_SYMBOL_EXTENT_H

#include "lib/disasm/disasm.h"

/*
 * How many of the `size` bytes at `code` belong to the function that starts there: the unbroken run
 * of instructions that its control flow reaches. If `trusts_size` is set, no unnamed function can
 * lie within `size`, so a jump through a table is taken to reach all of it.
 */
size_t symbol_extent(struct disassembler *disassembler, const uint8_t *code, size_t size,
		     bool trusts_size);

#endif
