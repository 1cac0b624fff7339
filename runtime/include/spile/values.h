/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strings, arrays, statistics, formatting and regular expressions, as generated code uses them.
 *
 * Every string parameter may be a backtrace. A call marked "can fail" stops the handler (see
 * sp_stopped()) and returns 0 or the empty string; the others never do. A call takes no scratch
 * unless it says so. Storing a string, or having any array or statistic, draws on the script's
 * reserve_size.
 */
#ifndef SPILE_VALUES_H
#define SPILE_VALUES_H

#include <spile/strings.h>
#include <spile/statistics.h>
#include <spile/arrays.h>
#include <spile/format.h>
#include <spile/regex.h>

#endif
