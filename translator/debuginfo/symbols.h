/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An object's ELF symbols, with every alias, in order of address. */
#ifndef SPILE_DEBUGINFO_SYMBOLS_H
#define SPILE_DEBUGINFO_SYMBOLS_H

#include "translator/debuginfo/debuginfo.h"

struct symbol {
	const char *name; /* with no version */
	uint64_t address, size;
	bool is_function;
	bool is_indirect;     /* a function that picks the one that calls of this name go to */
	bool is_thread_local; /* `address` is an offset into the object's thread-local block */
	bool is_global;
	bool is_init;	 /* in a section that the kernel discards */
	bool is_per_cpu; /* in the kernel's template of per-CPU data */
	uint32_t section;
	uint32_t file; /* equal for the local symbols of one source file; 0 if not known */
};

typedef VECTOR(struct symbol) symbol_list;

const symbol_list *symbols_of(struct debuginfo *info);
const struct symbol *symbol_named(struct debuginfo *info, const char *name);
/* All of that name, since each source file may have its own. */
symbol_list symbols_named(struct debuginfo *info, const char *name);

/*
 * The one of those that the code at `address` means; NULL if there is none. If that cannot be told,
 * it is the global one or else the first, and *is_certain is false.
 */
const struct symbol *symbol_meant_at(struct debuginfo *info, const char *name, uint64_t address,
				     bool *is_certain);

/* Appends the functions in a Go program's own table, which stripping leaves intact. */
void add_go_symbols(struct debuginfo *info, symbol_list *symbols);

/* The symbol that holds `address`, or NULL. Among aliases, one called `preferred` wins. */
const struct symbol *symbol_at(struct debuginfo *info, uint64_t address, const char *preferred);

/* How much of `name` is left without the suffixes that compilers give to copies and parts. */
size_t symbol_stem_length(const char *name);

/* Whether it is a piece that the compiler split off, which no call of the function starts at. */
bool symbol_is_fragment(const char *name);
/* Such a piece that is only jumped to, and so has no return address on top of its stack. */
bool symbol_is_never_called(const char *name);
bool symbol_is_clone(const char *name);
bool symbol_may_lack_result(const char *name); /* a clone that gcc may have made void */

#endif
