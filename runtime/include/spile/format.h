/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The print family. print(), printd() and the rest are formats too, made of %d and %s.
 *
 *	sp_printf(c, "%-*s %d\n", SP_VALUES({ .number = 16 }, { .text = name }, { .number = n }));
 *
 * The translator checks a format and its arguments' types with <spile/conversion.h>. Output is not
 * limited by MAXSTRINGLEN. A call can fail only if its format has %m or %M.
 */
#ifndef SPILE_FORMAT_H
#define SPILE_FORMAT_H

#include <spile/strings.h>

/* `arguments` may be NULL if the format takes none. */
void sp_printf(struct sp_context *c, const char *format, const union sp_value *arguments);

/* Returns a temporary. */
sp_string sp_sprintf(struct sp_context *c, const char *format, const union sp_value *arguments);

/* The same as a format of "%s". */
void sp_print(struct sp_context *c, sp_string string);

#endif
