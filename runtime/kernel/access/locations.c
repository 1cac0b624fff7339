// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the steps of <spile/location.h>. */
#include <linux/bitops.h>
#include <spile/arithmetic.h>
#include <spile/functions.h>
#include <spile/location.h>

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
	if (sp_stopped(c))
		return 0;
	if (user_size)
		number = sp_load_user(c, number, user_size);
	else if (kernel_size)
		number = sp_load_kernel(c, number, kernel_size);
	number = sp_shift_left(number, amount_of(steps, SP_SHIFT_LEFT));
	number = sp_shift_right(number, amount_of(steps, SP_SHIFT_RIGHT));
	return width ? number & ~sp_shift_left(-1, width) : number;
}
