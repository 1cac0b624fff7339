/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Silences the warnings that a valid script can cause in its C, since a kernel may be configured
 * to treat them as errors. Only generated code includes this.
 */
#ifndef SPILE_GENERATED_H
#define SPILE_GENERATED_H

#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wbool-operation"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Winfinite-recursion"

#define SP_COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

#endif
