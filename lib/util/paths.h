/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where Spile's own files are, in a build tree or once installed. The caller frees each result. */
#ifndef SPILE_UTIL_PATHS_H
#define SPILE_UTIL_PATHS_H

/* `name` is relative to the top of the sources, such as "tapset" or "runtime/include". */
char *path_of_data(const char *name);
char *path_of_staprun(void);
/* A program that only Spile runs, such as "spile-core". */
char *path_of_helper(const char *name);

/* What staprun is called, given --program-prefix. It is not to be freed. */
const char *staprun_name(void);

#endif
