/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Trees as script text. What the parser built prints as text that parses to an equal tree. */
#ifndef SPILE_SYNTAX_PRINT_H
#define SPILE_SYNTAX_PRINT_H

#include "translator/syntax/ast.h"

void print_string_literal(struct buffer *text, const char *bytes, size_t length);
void print_expression(struct buffer *text, const struct node *expression);
/* Starts where `text` ends, indents later lines by `depth` levels, and adds no last newline. */
void print_statement(struct buffer *text, const struct node *statement, unsigned int depth);
void print_probe_point(struct buffer *text, const struct probe_point *point);
void print_script(struct buffer *text, const struct script *script);

#endif
