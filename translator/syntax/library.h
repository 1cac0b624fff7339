/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tapset and the -I folders. A file is parsed only when one of its names is asked for, so
 * that translation time does not grow with the library.
 */
#ifndef SPILE_SYNTAX_LIBRARY_H
#define SPILE_SYNTAX_LIBRARY_H

#include "lib/util/cache.h"
#include "translator/session.h"
#include "translator/syntax/ast.h"

enum library_name_kind {
	LIBRARY_FUNCTION,
	LIBRARY_GLOBAL,
	LIBRARY_ALIAS, /* by the first component of its name */
};

/* Finds the files and loads the macro libraries. False after reporting errors. */
bool library_open(struct session *session);

size_t library_file_count(const struct session *session);

/* Of every file's path and text. */
struct cache_key library_digest(const struct session *session);

/* The files that may define a public `name`, in search order. It may be a glob pattern. */
script_list library_find(struct session *session, enum library_name_kind kind, const char *name);

/* Every public name of a kind, for suggestions. */
string_list library_names(struct session *session, enum library_name_kind kind);

/* The tokens of a macro from a .stpm file; see translator/syntax/preprocess.h. Or NULL. */
const struct macro *library_macro(struct session *session, const char *name);

/* Parses text that the translator made, as trusted library code. NULL after reporting errors. */
struct script *library_parse_generated(struct session *session, const char *name, const char *text);

#endif
