/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The forms in which a script's text may safely appear in generated C. */
#ifndef SPILE_C_LITERALS_H
#define SPILE_C_LITERALS_H

#include <stdint.h>

#include "lib/util/buffer.h"

void c_escape(struct buffer *quoted, const char *bytes); /* appends them, without quotes */
const char *c_string(const char *bytes);		 /* with its quotes */
const char *c_string_or_null(const char *text);
const char *c_comment(const char *words); /* with its delimiters */
const char *c_number(int64_t number);

#endif
