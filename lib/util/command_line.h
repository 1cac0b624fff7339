/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What -c's text means. A simple command is split and expanded as a shell would and run directly,
 * so that target() is its process; anything else goes to "sh -c". Only libc is needed.
 */
#ifndef SPILE_UTIL_COMMAND_LINE_H
#define SPILE_UTIL_COMMAND_LINE_H

#include "lib/util/error.h"

struct command_line {
	char *program; /* found through PATH; NULL while there is no command */
	char **arguments;
	bool uses_shell;
};

struct error *command_line_parse(struct command_line *command, const char *text);
void command_line_free(struct command_line *command);

#endif
