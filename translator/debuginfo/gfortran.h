/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * gfortran's array descriptors. Its DWARF reads fields that its code does not, and the optimiser
 * removes a caller's stores to those. What is left there is whatever the stack held.
 */
#ifndef SPILE_DEBUGINFO_GFORTRAN_H
#define SPILE_DEBUGINFO_GFORTRAN_H

#include "translator/debuginfo/code.h"

/* The offset, in words, of the field that is minus the sum of each lower bound times its stride. */
#define GFORTRAN_OFFSET_FIELD 1

/* The byte offset of the field with a dimension's stride in elements. False for other DWARF. */
bool gfortran_stride_field(Dwarf_Die *dimension, uint64_t *field);

/* Whether a caller of the function at `place` may leave that field of an argument unfilled. */
bool gfortran_may_omit_field(const struct code_place *place, uint64_t field);

#endif
