/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The operators whose C counterparts are undefined for some operands. The translator folds
 * constants with the same functions. "+", "-" and "*" wrap, as they do everywhere in the kernel.
 */
#ifndef SPILE_ARITHMETIC_H
#define SPILE_ARITHMETIC_H

#include <spile/context.h>

#define SP_LONG_MIN (-0x7fffffffffffffffLL - 1)

/* `divisor` is not 0. */
static inline sp_long sp_quotient(sp_long dividend, sp_long divisor)
{
	return divisor == -1 ? (sp_long)(0 - (sp_u64)dividend) : dividend / divisor;
}

static inline sp_long sp_remainder(sp_long dividend, sp_long divisor)
{
	return divisor == -1 ? 0 : dividend % divisor;
}

/* These two can fail. */
static inline sp_long sp_divide(struct sp_context *c, sp_long dividend, sp_long divisor)
{
	if (sp_likely(divisor))
		return sp_quotient(dividend, divisor);
	sp_fail(c, "division by 0");
	return 0;
}

static inline sp_long sp_modulo(struct sp_context *c, sp_long dividend, sp_long divisor)
{
	if (sp_likely(divisor))
		return sp_remainder(dividend, divisor);
	sp_fail(c, "division by 0");
	return 0;
}

/* A count is taken modulo 64. */
static inline sp_long sp_shift_left(sp_long value, sp_long count)
{
	return (sp_long)((sp_u64)value << (count & 63));
}

static inline sp_long sp_shift_right(sp_long value, sp_long count)
{
	return value >> (count & 63);
}

static inline sp_long sp_shift_right_unsigned(sp_long value, sp_long count)
{
	return (sp_long)((sp_u64)value >> (count & 63));
}

#endif
