/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points of tapset/string.stp and tapset/regex.stp. Their strings are text. */
#ifndef SPILE_CORE_STRING_FUNCTIONS_H
#define SPILE_CORE_STRING_FUNCTIONS_H

#include "writer.h"

sp_long sp_strlen(struct sp_context *c, sp_string text);
sp_string sp_substr(struct sp_context *c, sp_string text, sp_long start, sp_long length);
sp_long sp_stringat(struct sp_context *c, sp_string text, sp_long position);
sp_long sp_strpos(struct sp_context *c, sp_string text, sp_string wanted);
sp_long sp_strtol(struct sp_context *c, sp_string text, sp_long base);
sp_string sp_str_replace(struct sp_context *c, sp_string text, sp_string wanted,
			 sp_string replacement);
sp_string sp_tokenize(struct sp_context *c, sp_string text, sp_string delimiters);
sp_string sp_word(struct sp_context *c, sp_string words, sp_long index);

/* Here `text` may hold NULs, and be longer than a string. */
sp_string sp_text_strn(struct sp_context *c, sp_string text, sp_long limit, sp_long quoted);
/* In quotes. A byte that is no part of a UTF-8 character is taken for Latin-1. */
sp_string sp_json_string(struct sp_context *c, sp_string text);

sp_string sp_matched(struct sp_context *c, sp_long group);
sp_long sp_ngroups(struct sp_context *c);

#endif
