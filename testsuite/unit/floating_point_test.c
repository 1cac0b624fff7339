// SPDX-License-Identifier: GPL-2.0-or-later
/* Software doubles against the processor's and the C library's. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "runtime/core/floating_point.h"
#include "testsuite/unit/values.h"

union number {
	double value;
	sp_long bits;
};

static sp_long bits_of(double value)
{
	return isnan(value) ? 0x7ff8000000000000 : (union number){ value }.bits;
}

/* Edge cases, few digits and close exponents are likely, to reach ties and cancellation. */
static union number random_number(void)
{
	static const double edges[] = { 0,	   INFINITY,  NAN,
					0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp1023,
					1 };
	double sign = next_random() % 2 ? 1 : -1, digits = next_random() >> next_random() % 64;

	switch (next_random() % 5) {
	case 0:
		return (union number){ sign * edges[next_random() % COUNT_OF(edges)] };
	case 1:
		return (union number){ .bits = next_random() };
	case 2:
		return (union number){ sign * ldexp(digits, -1074) };
	default:
		return (union number){ sign * ldexp(digits, -(int)(next_random() % 8)) };
	}
}

TEST(arithmetic_is_exact)
{
	struct sp_context *c = unit_begin(0);
	bool agrees = true;

	for (int turn = 0; turn < 100000 && agrees; turn++) {
		union number x = random_number(), y = random_number();

		agrees = CHECK_EQUAL(sp_fp_add(c, x.bits, y.bits), bits_of(x.value + y.value)) &&
			 CHECK_EQUAL(sp_fp_mul(c, x.bits, y.bits), bits_of(x.value * y.value)) &&
			 CHECK_EQUAL(sp_fp_div(c, x.bits, y.bits), bits_of(x.value / y.value)) &&
			 CHECK_EQUAL(sp_fp_rem(c, x.bits, y.bits),
				     bits_of(remainderl(x.value, y.value))) &&
			 CHECK_EQUAL(sp_fp_sqrt(c, x.bits), bits_of(sqrt(x.value))) &&
			 CHECK_EQUAL(sp_fp_le(c, x.bits, y.bits), x.value <= y.value);
	}
}

TEST(integers_and_floats_convert)
{
	static double (*const roundings[])(double) = { nearbyint, trunc, floor, ceil, round };
	struct sp_context *c = unit_begin(0);

	for (int turn = 0; turn < 20000; turn++) {
		union number x = random_number();
		union {
			sp_u32 bits;
			float value;
		} single = { next_random() };
		size_t mode = turn % COUNT_OF(roundings);

		CHECK_EQUAL(sp_long_to_fp(c, x.bits), bits_of(x.bits));
		CHECK_EQUAL(sp_fp32_to_fp64(c, single.bits), bits_of(single.value));
		if (fabs(x.value) < 0x1p63)
			CHECK_EQUAL(sp_fp_to_long(c, x.bits, mode), roundings[mode](x.value));
		else if (!isnan(x.value))
			CHECK_EQUAL(sp_fp_to_long(c, x.bits, mode),
				    x.value < 0 ? INT64_MIN : INT64_MAX);
	}
}

TEST(decimals_convert)
{
	for (int turn = 0; turn < 3000; turn++) {
		struct sp_context *c = unit_begin(0);
		union number x = random_number();
		int precision = 1 + next_random() % 30;
		const char *text = arena_printf("%.*e", precision, x.value);
		/* The C library would round a half to even. */
		long double nudged = x.value - trunc(x.value) ? x.value * (1 + 0x1p-63L) : x.value;

		if (!isfinite(x.value))
			continue;
		CHECK_EQUAL(sp_string_to_fp(c, script_string(text)), bits_of(strtod(text, NULL)));
		if (fabs(x.value) < 1e9)
			CHECK_STRING(sp_fp_to_string(c, x.bits, 2), arena_printf("%.2Lf", nudged));
		CHECK_STRING(sp_fp_to_string(c, x.bits, 100), arena_printf("%.100f", x.value));
	}
}

TEST(hard_decimals_convert)
{
	static const char *const texts[] = {
		"9007199254740993",
		"9007199254740993.00000000000000000000001",
		"2.4703282292062327e-324",
		"2.4703282292062328e-324",
		"1.7976931348623159e308",
		"1e99999999999",
		"-1e-99999999999",
		"000.00012",
		"+.5",
		"5.",
	};
	struct sp_context *c = unit_begin(0);

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		CHECK_EQUAL(sp_string_to_fp(c, script_string(texts[i])),
			    bits_of(strtod(texts[i], NULL)));
	sp_string_to_fp(c, SP_TEXT("1.2.3"));
	CHECK_STRING(take_error(c), "invalid format");
}
