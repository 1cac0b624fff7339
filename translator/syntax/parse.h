/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 1: text becomes a tree. */
#ifndef SPILE_SYNTAX_PARSE_H
#define SPILE_SYNTAX_PARSE_H

#include "translator/session.h"
#include "translator/syntax/ast.h"

/* No tree from the parser is deeper than this, so that later passes may recurse. */
#define MAX_NESTING 2000
#define MAX_SOURCE_BYTES (16 << 20)

/* Copies `text` into a new source, without a byte order mark. */
struct source *source_new(const char *name, const char *text, size_t length);
/* "-" is the standard input. */
struct error *source_read(const char *path, struct source **source);

/* NULL after reporting errors. */
struct script *parse_source(struct session *session, const struct source *source);

#endif
