/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tapset functions that are defined in runtime/core/. */
#ifndef SPILE_FUNCTIONS_CORE_H
#define SPILE_FUNCTIONS_CORE_H

#include <spile/context.h>

/* string_functions.c */
sp_long sp_strlen(struct sp_context *c, sp_string text);
sp_string sp_substr(struct sp_context *c, sp_string text, sp_long start, sp_long length);
sp_long sp_stringat(struct sp_context *c, sp_string text, sp_long position);
sp_long sp_strpos(struct sp_context *c, sp_string text, sp_string wanted);
sp_long sp_strtol(struct sp_context *c, sp_string text, sp_long base);
sp_string sp_str_replace(struct sp_context *c, sp_string text, sp_string wanted,
			 sp_string replacement);
sp_string sp_tokenize(struct sp_context *c, sp_string text, sp_string delimiters);
sp_string sp_word(struct sp_context *c, sp_string words, sp_long index);

/* escape.c. Here `text` may hold NULs, and be longer than a string. */
sp_string sp_text_strn(struct sp_context *c, sp_string text, sp_long limit, sp_long quoted);
/* In quotes. A byte that is not part of a UTF-8 character is read as Latin-1. */
sp_string sp_json_string(struct sp_context *c, sp_string text);

/* regex.c */
sp_string sp_matched(struct sp_context *c, sp_long group);
sp_long sp_ngroups(struct sp_context *c);

/* floating_point.c and floating_point_text.c */
sp_long sp_fp_add(struct sp_context *c, sp_long left, sp_long right);
sp_long sp_fp_mul(struct sp_context *c, sp_long left, sp_long right);
sp_long sp_fp_div(struct sp_context *c, sp_long left, sp_long right);
sp_long sp_fp_rem(struct sp_context *c, sp_long left, sp_long right);
sp_long sp_fp_sqrt(struct sp_context *c, sp_long bits);
sp_long sp_fp_le(struct sp_context *c, sp_long left, sp_long right);
sp_long sp_long_to_fp(struct sp_context *c, sp_long number);
sp_long sp_fp_to_long(struct sp_context *c, sp_long bits, sp_long rounding);
sp_long sp_fp32_to_fp64(struct sp_context *c, sp_long bits);
sp_long sp_string_to_fp(struct sp_context *c, sp_string text);
sp_string sp_fp_to_string(struct sp_context *c, sp_long bits, sp_long precision);

/* logging.c */
void sp_warn(struct sp_context *c, sp_string message);
void sp_system(struct sp_context *c, sp_string command);
void sp_error(struct sp_context *c, sp_string message);
void sp_begin_json_line(struct sp_context *c);
void sp_switch_file(struct sp_context *c);

#endif
