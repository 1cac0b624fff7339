// SPDX-License-Identifier: GPL-2.0-or-later
/* Arithmetic on doubles. Each operation finds a few bits more than it needs, and rounds once. */
#include "floating_point.h"

#define FRACTION_BITS 52
#define LEADING_BIT (1ULL << FRACTION_BITS)
#define SPARE_BITS 11 /* in a 64-bit word that holds a significand */
#define LEAST_EXPONENT (-1074)
#define SPECIAL_EXPONENT 0x7ff
#define SIGN_BIT (1ULL << 63)
#define NOT_A_NUMBER 0x7ff8000000000000LL

enum rounding {
	NEAREST_EVEN,
	TOWARD_ZERO,
	DOWNWARD,
	UPWARD,
	NEAREST_AWAY
};

static sp_long with_sign(bool negative, sp_u64 magnitude)
{
	return (sp_long)(negative ? magnitude | SIGN_BIT : magnitude);
}

static sp_long infinity(bool negative)
{
	return with_sign(negative, (sp_u64)SPECIAL_EXPONENT << FRACTION_BITS);
}

struct sp_float sp_unpack_float(sp_long bits)
{
	struct sp_float value = { .negative = bits < 0, .significand = bits & (LEADING_BIT - 1) };
	int biased = (int)(bits >> FRACTION_BITS & SPECIAL_EXPONENT);

	if (biased == SPECIAL_EXPONENT) {
		value.class = value.significand ? SP_FLOAT_NAN : SP_FLOAT_INFINITE;
	} else if (biased) {
		value.class = SP_FLOAT_FINITE;
		value.significand |= LEADING_BIT;
		value.exponent = LEAST_EXPONENT + biased - 1;
	} else if (value.significand) {
		int shift = __builtin_clzll(value.significand) - SPARE_BITS;

		value.class = SP_FLOAT_FINITE;
		value.significand <<= shift;
		value.exponent = LEAST_EXPONENT - shift;
	}
	return value;
}

/* Sets the lowest (sticky) bit if any 1 is shifted out, which is all that rounding needs. */
static sp_u64 shift_sticky(sp_u64 value, int count)
{
	if (count >= 64)
		return value != 0;
	return value >> count | ((value & ((1ULL << count) - 1)) != 0);
}

/* Drops `count` bits, at least 2. */
static sp_u64 round_off(sp_u64 value, int count, bool negative, sp_long rounding)
{
	sp_u64 quarters = shift_sticky(value, count - 2), whole = quarters >> 2,
	       rest = quarters & 3;

	switch (rounding) {
	case NEAREST_EVEN:
		return whole + (rest + (whole & 1) > 2);
	case NEAREST_AWAY:
		return whole + (rest >= 2);
	case DOWNWARD:
	case UPWARD:
		return whole + (rest && negative == (rounding == DOWNWARD));
	default:
		return whole;
	}
}

sp_long sp_pack_float(bool negative, sp_u64 significand, int exponent)
{
	int shift, dropped = SPARE_BITS;

	if (!significand)
		return with_sign(negative, 0);
	shift = __builtin_clzll(significand);
	exponent += SPARE_BITS - shift - LEAST_EXPONENT;
	if (exponent >= SPECIAL_EXPONENT - 1)
		return infinity(negative);
	if (exponent < 0) {
		dropped -= exponent;
		exponent = 0;
	}
	/* The leading bit adds 1 to the exponent, and so does a carry out of the rounding. */
	significand = round_off(significand << shift, dropped, negative, NEAREST_EVEN);
	return with_sign(negative, ((sp_u64)exponent << FRACTION_BITS) + significand);
}

static bool either_is(enum sp_float_class class, const struct sp_float *x, const struct sp_float *y)
{
	return x->class == class || y->class == class;
}

static sp_long add_finite(const struct sp_float *larger, const struct sp_float *smaller)
{
	const int guard = SPARE_BITS - 1;
	sp_u64 sum = larger->significand << guard;
	sp_u64 term =
		shift_sticky(smaller->significand << guard, larger->exponent - smaller->exponent);

	sum = larger->negative == smaller->negative ? sum + term : sum - term;
	return sp_pack_float(larger->negative && sum, sum, larger->exponent - guard);
}

sp_long sp_fp_add(SP_UNUSED struct sp_context *c, sp_long left, sp_long right)
{
	struct sp_float x = sp_unpack_float(left), y = sp_unpack_float(right);

	if (either_is(SP_FLOAT_NAN, &x, &y))
		return NOT_A_NUMBER;
	if (x.class == SP_FLOAT_INFINITE && y.class == SP_FLOAT_INFINITE)
		return left == right ? left : NOT_A_NUMBER;
	if (x.class == SP_FLOAT_ZERO && y.class == SP_FLOAT_ZERO)
		return left & right;
	if (x.class != y.class)
		return x.class > y.class ? left : right;
	return (left & ~SIGN_BIT) >= (right & ~SIGN_BIT) ? add_finite(&x, &y) : add_finite(&y, &x);
}

sp_long sp_fp_mul(SP_UNUSED struct sp_context *c, sp_long left, sp_long right)
{
	struct sp_float x = sp_unpack_float(left), y = sp_unpack_float(right);
	bool negative = x.negative != y.negative;
	unsigned __int128 product;

	if (either_is(SP_FLOAT_NAN, &x, &y))
		return NOT_A_NUMBER;
	if (either_is(SP_FLOAT_INFINITE, &x, &y))
		return either_is(SP_FLOAT_ZERO, &x, &y) ? NOT_A_NUMBER : infinity(negative);
	product = (unsigned __int128)(x.significand << SPARE_BITS) * (y.significand << SPARE_BITS);
	return sp_pack_float(negative, (sp_u64)(product >> 64) | ((sp_u64)product != 0),
			     x.exponent + y.exponent + 64 - 2 * SPARE_BITS);
}

/* The low bits of (*rest * 2^places) / divisor, for *rest < 2 * divisor. Leaves the remainder. */
static sp_u64 divide(sp_u64 *rest, sp_u64 divisor, int places)
{
	for (sp_u64 quotient = 0;; quotient <<= 1, *rest <<= 1) {
		if (*rest >= divisor) {
			*rest -= divisor;
			quotient |= 1;
		}
		if (!places--)
			return quotient;
	}
}

sp_long sp_fp_div(SP_UNUSED struct sp_context *c, sp_long left, sp_long right)
{
	struct sp_float x = sp_unpack_float(left), y = sp_unpack_float(right);
	bool negative = x.negative != y.negative;
	const int places = 60;
	sp_u64 quotient;

	if (either_is(SP_FLOAT_NAN, &x, &y) || (x.class == y.class && x.class != SP_FLOAT_FINITE))
		return NOT_A_NUMBER;
	if (x.class != y.class)
		return x.class > y.class ? infinity(negative) : with_sign(negative, 0);
	quotient = divide(&x.significand, y.significand, places);
	return sp_pack_float(negative, quotient | (x.significand != 0),
			     x.exponent - y.exponent - places);
}

sp_long sp_fp_rem(SP_UNUSED struct sp_context *c, sp_long left, sp_long right)
{
	struct sp_float x = sp_unpack_float(left), y = sp_unpack_float(right);
	sp_u64 rest = x.significand, divisor = y.significand << 1, is_odd;

	if (x.class >= SP_FLOAT_INFINITE || y.class == SP_FLOAT_NAN || y.class == SP_FLOAT_ZERO)
		return NOT_A_NUMBER;
	y.exponent--;
	if (x.class < y.class || x.exponent < y.exponent)
		return left;
	is_odd = divide(&rest, divisor, x.exponent - y.exponent) & 1;
	if (2 * rest + is_odd > divisor)
		return sp_pack_float(!x.negative, divisor - rest, y.exponent);
	return sp_pack_float(x.negative, rest, y.exponent);
}

sp_long sp_fp_sqrt(SP_UNUSED struct sp_context *c, sp_long bits)
{
	struct sp_float x = sp_unpack_float(bits);
	int is_odd = x.exponent & 1;
	unsigned __int128 square = (unsigned __int128)(x.significand << is_odd) << 64;
	sp_u64 root = 0;

	if (x.class == SP_FLOAT_NAN || (x.negative && x.class != SP_FLOAT_ZERO))
		return NOT_A_NUMBER;
	if (x.class != SP_FLOAT_FINITE)
		return bits;
	for (sp_u64 bit = SIGN_BIT; bit; bit >>= 1)
		if ((unsigned __int128)(root | bit) * (root | bit) <= square)
			root |= bit;
	return sp_pack_float(false, root | ((unsigned __int128)root * root != square),
			     (x.exponent - is_odd - 64) / 2);
}

static sp_long rank(sp_long bits)
{
	return bits < 0 ? -(sp_long)(bits & ~SIGN_BIT) : bits;
}

sp_long sp_fp_le(SP_UNUSED struct sp_context *c, sp_long left, sp_long right)
{
	struct sp_float x = sp_unpack_float(left), y = sp_unpack_float(right);

	return !either_is(SP_FLOAT_NAN, &x, &y) && rank(left) <= rank(right);
}

sp_long sp_long_to_fp(SP_UNUSED struct sp_context *c, sp_long number)
{
	return sp_pack_float(number < 0, number < 0 ? -(sp_u64)number : (sp_u64)number, 0);
}

sp_long sp_fp_to_long(SP_UNUSED struct sp_context *c, sp_long bits, sp_long rounding)
{
	struct sp_float x = sp_unpack_float(bits);
	sp_u64 magnitude;

	if (x.class == SP_FLOAT_NAN)
		return 0;
	if (x.class == SP_FLOAT_INFINITE || x.exponent >= SPARE_BITS)
		return (sp_long)(x.negative ? SIGN_BIT : SIGN_BIT - 1);
	if (x.exponent >= 0)
		magnitude = x.significand << x.exponent;
	else
		magnitude = round_off(x.significand << 1, 1 - x.exponent, x.negative, rounding);
	return (sp_long)(x.negative ? -magnitude : magnitude);
}

sp_long sp_fp32_to_fp64(SP_UNUSED struct sp_context *c, sp_long bits)
{
	const int fraction_bits = 23, special_exponent = 0xff, least_exponent = -149;
	int biased = (int)(bits >> fraction_bits & special_exponent);
	sp_u64 fraction = bits & ((1 << fraction_bits) - 1);
	bool negative = bits >> 31 & 1;

	if (biased == special_exponent)
		return fraction ? NOT_A_NUMBER : infinity(negative);
	if (!biased)
		return sp_pack_float(negative, fraction, least_exponent);
	return sp_pack_float(negative, fraction | 1 << fraction_bits, least_exponent + biased - 1);
}
