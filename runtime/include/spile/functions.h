/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The C functions that the tapset names with @runtime. These are their only declarations. The
 * runtime and generated code both include them, so the compiler checks definitions and calls alike.
 */
#ifndef SPILE_FUNCTIONS_H
#define SPILE_FUNCTIONS_H

#include <spile/functions/access.h>
#include <spile/functions/core.h>
#include <spile/functions/kernel.h>
#include <spile/functions/providers.h>
#include <spile/functions/stacks.h>
#include <spile/functions/syscalls.h>

#endif
