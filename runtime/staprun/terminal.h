/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terminal on standard input, while a script reads keys from it. */
#ifndef SPILE_STAPRUN_TERMINAL_H
#define SPILE_STAPRUN_TERMINAL_H

/* Has each key arrive at once and without an echo. Does nothing unless the terminal is ours. */
void terminal_pass_keys(void);
void terminal_restore(void);

#endif
