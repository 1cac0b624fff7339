/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every difference between kernels, behind one interface. The SP_HAVE_ macros come from the tests
 * in features.list; nothing here or elsewhere looks at a version number.
 */
#ifndef SPILE_KERNEL_COMPAT_H
#define SPILE_KERNEL_COMPAT_H

#include <linux/hrtimer.h>

static inline void sp_hrtimer_setup(struct hrtimer *timer,
				    enum hrtimer_restart (*function)(struct hrtimer *),
				    clockid_t clock, enum hrtimer_mode mode)
{
#ifdef SP_HAVE_HRTIMER_SETUP
	hrtimer_setup(timer, function, clock, mode);
#else
	hrtimer_init(timer, clock, mode);
	timer->function = function;
#endif
}

#endif
