/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 2: the user's scripts and what they use of the library become one checked program. */
#ifndef SPILE_SEMANTICS_SEMANTICS_H
#define SPILE_SEMANTICS_SEMANTICS_H

#include "lib/util/buffer.h"
#include "translator/session.h"
#include "translator/syntax/ast.h"

struct program;

/* `scripts` are the user's: the main one first, then each -E. NULL after reporting errors. */
struct program *elaborate(struct session *session, const script_list *scripts);

/* What -p2 shows. */
void program_print(const struct program *program, struct buffer *text);

/* For -v, such as "2 probes, 3 functions, 0 embeds, 1 global". */
const char *program_summary(const struct program *program);

/* The programs, libraries and modules that are probed, each once. */
const string_list *program_objects(const struct program *program);
bool program_takes_stacks(const struct program *program);

/*
 * Prints to stdout what options.listing asks for, and returns stap's exit status. For -l and -L,
 * `scripts` holds the parse of "probe POINT {}".
 */
int print_listing(struct session *session, const script_list *scripts);

#endif
