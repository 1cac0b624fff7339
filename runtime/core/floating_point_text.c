// SPDX-License-Identifier: GPL-2.0-or-later
/* Exact conversion between doubles and decimal text, by scaling a long decimal by powers of two. */
#include "floating_point.h"
#include "writer.h"

#define DIGITS_MAX 800 /* a double, or the midpoint of two, has at most 768 */
#define SHIFT_MAX 60
#define WORD_DIGITS 18	/* fit in a word, and make more than 55 bits */
#define CARRY_DIGITS 19 /* that a shift can add */
#define POINT_MAX 400	/* beyond this, either way, a double is infinite or zero */
#define EXPONENT_MAX 1000000

/* The number 0.DIGITS * 10^point. Its first digit is not 0. */
struct decimal {
	int count, point;
	bool is_truncated; /* nonzero digits were dropped at the end */
	sp_u8 digits[DIGITS_MAX + CARRY_DIGITS];
};

static struct decimal *new_decimal(struct sp_context *c)
{
	struct decimal *number = sp_scratch(c, sizeof(*number));

	return number ? memset(number, 0, sizeof(*number)) : NULL;
}

static sp_u8 digit_at(const struct decimal *number, int index)
{
	return index >= 0 && index < number->count ? number->digits[index] : 0;
}

/* For building a number from its first digit on. Leading zeros move the point instead. */
static void append_digit(struct decimal *number, sp_u8 digit)
{
	if (!digit && !number->count)
		number->point--;
	else if (number->count < DIGITS_MAX)
		number->digits[number->count++] = digit;
	else if (digit)
		number->is_truncated = true;
}

static void halve(struct decimal *number, int times)
{
	int count = number->count;
	sp_u64 rest = 0;

	number->count = 0;
	for (int i = 0; i < count || rest; i++) {
		rest = rest * 10 + (i < count ? number->digits[i] : 0);
		append_digit(number, rest >> times);
		rest &= (1ULL << times) - 1;
	}
}

static void redouble(struct decimal *number, int times)
{
	int count = number->count + CARRY_DIGITS;
	sp_u64 carry = 0;

	for (int i = count - 1; i >= 0; i--) {
		carry += (sp_u64)digit_at(number, i - CARRY_DIGITS) << times;
		number->digits[i] = carry % 10;
		carry /= 10;
	}
	number->count = 0;
	number->point += CARRY_DIGITS;
	for (int i = 0; i < count; i++)
		append_digit(number, number->digits[i]);
}

/* Multiplies by 2^exponent, or by as much of that as one step can. Returns the exponent used. */
static int scale(struct decimal *number, int exponent)
{
	int times = exponent < 0 ? -exponent : exponent;

	if (times > SHIFT_MAX)
		times = SHIFT_MAX;
	if (exponent < 0) {
		halve(number, times);
		return -times;
	}
	redouble(number, times);
	return times;
}

static sp_long decimal_to_float(struct decimal *number, bool negative)
{
	sp_u64 significand = 0;
	int exponent = 0;

	if (!number->count || number->point < -POINT_MAX)
		return sp_pack_float(negative, 0, 0);
	if (number->point > POINT_MAX)
		return sp_pack_float(negative, 1, EXPONENT_MAX);
	/* Three doublings move the point by at most one place, so this does not overshoot. */
	while (number->point != WORD_DIGITS)
		exponent -= scale(number, 3 * (WORD_DIGITS - number->point));
	for (int i = 0; i < WORD_DIGITS; i++)
		significand = significand * 10 + digit_at(number, i);
	for (int i = WORD_DIGITS; i < number->count; i++)
		number->is_truncated |= number->digits[i] != 0;
	return sp_pack_float(negative, significand | number->is_truncated, exponent);
}

static bool take(sp_string *text, char wanted)
{
	if (!text->length || text->bytes[0] != wanted)
		return false;
	*text = SP_BYTES(text->bytes + 1, text->length - 1);
	return true;
}

static bool take_digit(sp_string *text, sp_u8 *digit)
{
	if (!text->length)
		return false;
	*digit = text->bytes[0] - '0';
	return *digit <= 9 && take(text, text->bytes[0]);
}

static bool take_minus_sign(sp_string *text)
{
	return !take(text, '+') && take(text, '-');
}

static bool parse_decimal(sp_string text, struct decimal *number)
{
	sp_u8 digit;

	for (; take_digit(&text, &digit); number->point++)
		append_digit(number, digit);
	if (take(&text, '.'))
		while (take_digit(&text, &digit))
			append_digit(number, digit);
	if (take(&text, 'e') || take(&text, 'E')) {
		bool negative = take_minus_sign(&text);
		int exponent = 0;

		if (!text.length)
			return false;
		while (take_digit(&text, &digit))
			if (exponent < EXPONENT_MAX)
				exponent = exponent * 10 + digit;
		number->point += negative ? -exponent : exponent;
	}
	return !text.length;
}

sp_long sp_string_to_fp(struct sp_context *c, sp_string text)
{
	char *mark = c->scratch;
	struct decimal *number = new_decimal(c);
	bool negative = take_minus_sign(&text);
	sp_long bits = 0;

	if (number && parse_decimal(text, number))
		bits = decimal_to_float(number, negative);
	else
		sp_fail(c, "invalid format");
	c->scratch = mark;
	return bits;
}

static void float_to_decimal(struct sp_float value, struct decimal *number)
{
	sp_u64 unit = 100000000000000000; /* 10^(WORD_DIGITS - 1) */

	if (value.class == SP_FLOAT_ZERO)
		return;
	for (number->point = WORD_DIGITS; unit; unit /= 10)
		append_digit(number, value.significand / unit % 10);
	while (value.exponent)
		value.exponent -= scale(number, value.exponent);
}

/* Keeps `kept` digits, and rounds a half away from zero. */
static void round_decimal(struct decimal *number, int kept)
{
	if (digit_at(number, kept) < 5)
		return;
	while (kept && number->digits[kept - 1] == 9)
		kept--;
	if (kept) {
		number->digits[kept - 1]++;
		number->count = kept;
	} else {
		number->digits[0] = number->count = 1;
		number->point++;
	}
}

static void put_finite(struct sp_writer *writer, struct sp_float value, int precision)
{
	struct decimal *number = new_decimal(writer->c);

	if (!number)
		return;
	float_to_decimal(value, number);
	round_decimal(number, number->point + precision);
	for (int i = number->point > 0 ? 0 : number->point - 1; i < number->point + precision;
	     i++) {
		if (i == number->point)
			sp_put_byte(writer, '.');
		sp_put_byte(writer, (char)('0' + digit_at(number, i)));
	}
}

sp_string sp_fp_to_string(struct sp_context *c, sp_long bits, sp_long precision)
{
	struct sp_writer writer = sp_start_string(c);
	struct sp_float value = sp_unpack_float(bits);

	if (precision > c->string_capacity)
		precision = c->string_capacity;
	if (value.negative && value.class != SP_FLOAT_NAN)
		sp_put_byte(&writer, '-');
	if (value.class >= SP_FLOAT_INFINITE)
		sp_put_string(&writer,
			      value.class == SP_FLOAT_NAN ? SP_TEXT("nan") : SP_TEXT("inf"));
	else
		put_finite(&writer, value, precision > 0 ? (int)precision : 1);
	return sp_finish_string(&writer);
}
