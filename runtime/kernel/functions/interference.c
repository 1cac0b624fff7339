// SPDX-License-Identifier: GPL-2.0-or-later
/* Ways for a script to act on the kernel at once. */
#include <linux/delay.h>
#include <linux/kernel.h>

#include "functions.h"

/* Less than the time after which the kernel takes a CPU for locked up. */
#define DELAY_MAX (5 * USEC_PER_SEC)

void sp_udelay(struct sp_context *c, sp_long microseconds)
{
	if (microseconds > DELAY_MAX) {
		sp_fail(c, "a delay may last at most %ld seconds", DELAY_MAX / USEC_PER_SEC);
		return;
	}
	for (; microseconds > 0; microseconds -= USEC_PER_MSEC) {
		udelay(min_t(sp_long, microseconds, USEC_PER_MSEC));
		sp_relax(c);
	}
}

void sp_mdelay(struct sp_context *c, sp_long milliseconds)
{
	sp_udelay(c, clamp_t(sp_long, milliseconds, 0, DELAY_MAX) * USEC_PER_MSEC);
}

void sp_ftrace(struct sp_context *c, sp_string text)
{
#ifdef CONFIG_TRACING
	/* Unlike trace_printk(), this sets up no extra buffers and logs no warning about them. */
	if (text.length)
		__trace_puts(_THIS_IP_, text.bytes, text.length);
#endif
}

void sp_panic(struct sp_context *c, sp_string text)
{
	panic("%.*s", (int)text.length, text.bytes);
}
