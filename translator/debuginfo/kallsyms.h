/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What /proc/kallsyms would list for a kernel, read from its image. It need not be running. */
#ifndef SPILE_DEBUGINFO_KALLSYMS_H
#define SPILE_DEBUGINFO_KALLSYMS_H

#include <stdint.h>

#include "translator/kernel/kernel.h"

struct kallsym {
	const char *name;
	uint64_t address; /* as linked */
	char type;	  /* as nm prints it */
};

typedef VECTOR(struct kallsym) kallsym_list;

/*
 * In order of address. If the image is missing or its table has an unknown layout, they are those
 * of the running kernel, all moved by the same distance; or there are none.
 */
const kallsym_list *kallsyms_of(struct kernel *kernel);

/* The first symbol of that name, or NULL. */
const struct kallsym *kallsyms_find(struct kernel *kernel, const char *name);

static inline bool kallsym_is_code(const struct kallsym *symbol)
{
	return symbol->type == 't' || symbol->type == 'T' || symbol->type == 'W';
}

#endif
