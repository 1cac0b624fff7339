/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What generated code sees of the runtime. Neither this file nor those that it includes may
 * include a kernel or libc header: that is what keeps a script's compilation short.
 */
#ifndef SPILE_SPILE_H
#define SPILE_SPILE_H

#include <spile/types.h>
#include <spile/context.h>
#include <spile/script.h>
#include <spile/arithmetic.h>
#include <spile/values.h>

#endif
