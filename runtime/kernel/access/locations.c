// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the steps of <spile/location.h>. */
#include <linux/bitops.h>
#include <spile/arithmetic.h>
#include <spile/functions.h>
#include <spile/location.h>

#include "../../core/writer.h"

static int amount_of(sp_u64 steps, enum sp_location_step step)
{
	return sign_extend64(steps >> BITS_PER_BYTE * step, BITS_PER_BYTE - 1);
}

sp_long sp_located(struct sp_context *c, sp_long start, sp_long steps)
{
	int base = amount_of(steps, SP_ADD_REGISTER);
	int user_size = amount_of(steps, SP_LOAD_USER);
	int kernel_size = amount_of(steps, SP_LOAD_KERNEL);
	int width = amount_of(steps, SP_KEEP_BITS);
	sp_u64 number = start;

	if (base)
		number += sp_register(c, base - 1);
	if (amount_of(steps, SP_ADD_FILE))
		number += sp_probed_file(c);
	if (sp_stopped(c))
		return 0;
	if (user_size)
		number = sp_load_user(c, number, user_size);
	else if (kernel_size)
		number = sp_load_kernel(c, number, kernel_size);
	number = sp_shift_left(number, amount_of(steps, SP_SHIFT_LEFT));
	number = sp_shift_right(number, amount_of(steps, SP_SHIFT_RIGHT));
	if (width)
		number &= ~sp_shift_left(-1, width);
	if (amount_of(steps, SP_SUBTRACT_FILE) && !sp_stopped(c))
		number -= sp_probed_file(c);
	return number;
}

/* Also passes over the punctuation after it. */
static sp_u64 take_hex(const char **next, const char *end)
{
	sp_u64 number = 0;

	while (*next < end) {
		char digit = *(*next)++;

		if (digit == ',' || digit == ';')
			break;
		number = number << 4 | (digit >= 'a' ? digit - 'a' + 10 : digit - '0');
	}
	return number;
}

static void put_hex(struct sp_writer *writer, sp_u64 number)
{
	sp_put_byte(writer, '0');
	sp_put_byte(writer, 'x');
	for (int shift = (fls64(number | 1) - 1) & ~3; shift >= 0; shift -= 4)
		sp_put_byte(writer, hex_asc_lo(number >> shift));
}

sp_string sp_located_text(struct sp_context *c, sp_string pattern)
{
	const char *next = pattern.bytes, *end = next + pattern.length;
	struct sp_writer writer = sp_start_string(c);

	while (next < end && !sp_stopped(c)) {
		sp_u64 start;

		if (*next != SP_LOCATION_MARK) {
			sp_put_byte(&writer, *next++);
			continue;
		}
		next++;
		start = take_hex(&next, end);
		put_hex(&writer, sp_located(c, start, take_hex(&next, end)));
	}
	return sp_finish_string(&writer);
}
