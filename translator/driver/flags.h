/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of stap's flags, from which both the parser of the command line and --help work. */
#ifndef SPILE_DRIVER_FLAGS_H
#define SPILE_DRIVER_FLAGS_H

#include "lib/util/error.h"
#include "translator/options.h"

#define SYSTEMTAP_VERSION "5.6" /* whose language this is; <spile/embedded.h> has it too */

struct flag {
	char letter;	      /* or 0 */
	const char *name;     /* the long form, or NULL */
	const char *argument; /* its name in --help, starting with "[" if optional; or NULL */
	const char *help;     /* NULL to leave the flag out of --help */
	struct error *(*apply)(struct options *options, const struct flag *flag, const char *value);
	size_t field;	     /* where in struct options the general `apply` functions store */
	const char *pattern; /* an extended regular expression for the value, or NULL */
	const char *advice;  /* what a value must be like, or what to do in place of the flag */
};

extern const struct flag flags[];
extern const size_t flag_count;

const char *flag_spelling(const struct flag *flag); /* "-x" or "--name" */
void print_help(void);
void print_version(void);

#endif
