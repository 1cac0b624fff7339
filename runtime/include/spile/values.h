/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Strings, arrays, statistics and formatting, as generated code uses them. */
#ifndef SPILE_VALUES_H
#define SPILE_VALUES_H

#include <spile/context.h>

#endif
