/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The usual ways to a variable's number, as bit fields of one argument of sp_located(). The sites
 * of a wildcard then differ only in their literals, and share a handler.
 */
#ifndef SPILE_LOCATION_H
#define SPILE_LOCATION_H

/* The steps, in their order. Each has a byte, and is left out if that is 0. */
enum sp_location_step {
	SP_ADD_REGISTER, /* its number, plus 1 */
	SP_ADD_FILE,	 /* sp_probed_file(), if this is 1 */
	SP_LOAD_USER,	 /* the size, as for sp_load_user() */
	SP_LOAD_KERNEL,
	SP_SHIFT_LEFT,
	SP_SHIFT_RIGHT, /* with the sign */
	SP_KEEP_BITS,	/* so many of the lowest */
	SP_SUBTRACT_FILE,
};

#define SP_LOCATION_STEP(step, amount) ((unsigned long long)(unsigned char)(amount) << 8 * (step))

/*
 * For sp_located_text(), "%START,STEPS;" in lower-case hexadecimal stands for that number, shown
 * as "0x%x". Sites with any number of variables then differ in only one literal.
 */
#define SP_LOCATION_MARK '%'

#endif
