/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What strings and arrays need of a backtrace. One stays valid until the handler that saw it
 * returns; globals and array slots hold a reference to keep it longer.
 */
#ifndef SPILE_CORE_BACKTRACE_H
#define SPILE_CORE_BACKTRACE_H

#include "base/platform.h"

void sp_backtrace_get(struct sp_backtrace *backtrace);
void sp_backtrace_drop(struct sp_backtrace *backtrace);

/* Writes SystemTap's text, as many native frames as fit, and returns its length. */
sp_u32 sp_backtrace_text(const struct sp_backtrace *backtrace, char *text, sp_u32 capacity);

#endif
