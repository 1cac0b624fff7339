/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * IEEE 754 doubles in software, since a handler may not touch the processor's floating-point state.
 * A script holds a double's bits in a long. Results are rounded to nearest, ties to even.
 */
#ifndef SPILE_CORE_FLOATING_POINT_H
#define SPILE_CORE_FLOATING_POINT_H

#include "base/platform.h"

enum sp_float_class {
	SP_FLOAT_ZERO,
	SP_FLOAT_FINITE,
	SP_FLOAT_INFINITE,
	SP_FLOAT_NAN,
};

/* A finite one is significand * 2^exponent, and its significand has exactly 53 bits. */
struct sp_float {
	enum sp_float_class class;
	bool negative;
	int exponent;
	sp_u64 significand;
};

struct sp_float sp_unpack_float(sp_long bits);

/* Rounds significand * 2^exponent. An inexact significand must be odd and have 55 bits or more. */
sp_long sp_pack_float(bool negative, sp_u64 significand, int exponent);

#endif
