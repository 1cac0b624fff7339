/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Readable names for C++ and Rust symbols. */
#ifndef SPILE_OBJECT_DEMANGLE_H
#define SPILE_OBJECT_DEMANGLE_H

/* Both give a name that the caller frees, or NULL if `symbol` is not mangled. */
char *demangle(const char *symbol);	      /* "shape::area(int) const" */
char *demangle_name_only(const char *symbol); /* "shape::area" */

#endif
