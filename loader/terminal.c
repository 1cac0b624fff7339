// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/terminal.h"

#include <stdbool.h>
#include <termios.h>
#include <unistd.h>

static struct termios original;
static bool is_changed;

void terminal_pass_keys(void)
{
	if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &original))
		return;

	struct termios keys = original;

	keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	keys.c_cc[VMIN] = 1;
	keys.c_cc[VTIME] = 0;
	is_changed = !tcsetattr(STDIN_FILENO, TCSANOW, &keys);
}

void terminal_restore(void)
{
	if (is_changed)
		tcsetattr(STDIN_FILENO, TCSANOW, &original);
	is_changed = false;
}
