// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions that act on the kernel directly: delays, ftrace output and panic(). */
#include <linux/delay.h>
#include <linux/kernel.h>

#include "../provider.h"

/* Below the threshold of the lockup detector. */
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
	/* Newer kernels ignore the length, so the text needs a NUL. */
	char *mark = c->scratch, *copy = text.length ? sp_scratch(c, text.length + 1) : NULL;

	if (!copy)
		return;
	memcpy(copy, text.bytes, text.length);
	copy[text.length] = '\0';
	/* Unlike trace_printk(), this sets up no extra buffers and logs no warning about them. */
	__trace_puts(_THIS_IP_, copy, text.length);
	c->scratch = mark;
#endif
}

void sp_panic(struct sp_context *c, sp_string text)
{
	panic("%.*s", (int)text.length, text.bytes);
}
