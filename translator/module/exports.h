/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols that the kernel and its modules export, from Module.symvers. */
#ifndef SPILE_MODULE_EXPORTS_H
#define SPILE_MODULE_EXPORTS_H

#include "translator/module/build.h"

struct export
{
	uint32_t crc;
	const char *module;    /* the name of the module that has it, or NULL for the kernel */
	const char *namespace; /* or NULL */
};

struct error *exports_load(struct build *build);

/* False if nothing exports `symbol`. `export` may be NULL. */
bool exports_find(const struct build *build, const char *symbol, struct export *export);

/* Appends the symbols that an object file needs and that nothing exports. */
struct error *exports_find_missing(const struct build *build, const char *path,
				   string_list *missing);

#endif
