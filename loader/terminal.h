/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terminal on standard input, while a script reads keys from it. */
#ifndef SPILE_LOADER_TERMINAL_H
#define SPILE_LOADER_TERMINAL_H

/* Turns off line buffering and echo, if this process is in the terminal's foreground. */
void terminal_pass_keys(void);
void terminal_restore(void);

#endif
