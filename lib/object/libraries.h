/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The libraries that an object links, found as ld.so would find them. Nothing is executed. */
#ifndef SPILE_OBJECT_LIBRARIES_H
#define SPILE_OBJECT_LIBRARIES_H

#include "lib/object/object.h"

struct library {
	struct library *next;
	char *name; /* as it was asked for, such as "libc.so.6" */
	char *path; /* with symbolic links resolved; NULL if it was not found */
};

/* Its interpreter and what it needs, directly or not, each once. NULL if there are none. */
struct library *object_libraries(struct object *object);
/* Where ld.so would find a library of that name for `object`, or NULL. The caller frees it. */
char *object_find_library(struct object *object, const char *name);
void libraries_free(struct library *libraries);

#endif
