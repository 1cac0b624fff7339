/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The installed examples, for stap --example. */
#ifndef SPILE_DRIVER_EXAMPLES_H
#define SPILE_DRIVER_EXAMPLES_H

#include <stdio.h>

#include "lib/util/error.h"
#include "lib/util/vector.h"

/* `name` may end in ".stp". The path is in the arena. */
struct error *example_find(const char *name, const char **path);

/* Prints each one's name and the question that it answers. */
/* The comment at the top of an example, which shows how to run it. */
void example_print_usage(const char *path, FILE *stream);
void examples_list(void);
/* An example takes one argument if its usage has a line "Argument: NAME", or "[NAME]". */
struct error *example_check_arguments(const char *path, const string_list *arguments);

#endif
