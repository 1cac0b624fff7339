/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What is known about one program, library, kernel or module: DWARF where it is installed, else
 * BTF, else the symbol table. Each source is opened when it is first needed, and everything lives
 * until stap exits. See code.h for places to probe and ctype.h for types.
 *
 * Addresses are link-time ones, as nm prints them. A module's sections are laid out arbitrarily,
 * so there only a symbol and an offset mean anything.
 */
#ifndef SPILE_DEBUGINFO_DEBUGINFO_H
#define SPILE_DEBUGINFO_DEBUGINFO_H

#include <stdint.h>

#include "lib/util/cache.h"
#include "lib/util/error.h"
#include "translator/session.h"

/* If it is set and not "0", the installed DWARF of the kernel and its modules is ignored. */
#define IGNORE_KERNEL_DWARF "SPILE_NO_KERNEL_DWARF"

enum debuginfo_kind {
	DEBUGINFO_PROGRAM, /* or a library */
	DEBUGINFO_KERNEL,
	DEBUGINFO_MODULE,
};

struct debuginfo {
	enum debuginfo_kind kind;
	const char *name; /* the program's path, "kernel", or the module's name */
	const struct abi *abi;
	struct session *session;
	struct debuginfo_sources *sources; /* private */
	struct go_code *go;		   /* go_functions.c's own */
};

/* Asking twice gives the same object. A module is named, or given by the path of its file. */
struct error *debuginfo_open_program(struct session *session, const char *path,
				     struct debuginfo **info);
struct error *debuginfo_open_kernel(struct session *session, struct debuginfo **info);
struct error *debuginfo_open_module(struct session *session, const char *name,
				    struct debuginfo **info);

/* Adds which files of DWARF the kernel has, without opening them. */
void debuginfo_add_kernel_to_key(const struct kernel *kernel, struct cache_key *key);

bool debuginfo_has_dwarf(struct debuginfo *info);

/* How to get its DWARF, such as "install libc6-dbg". NULL if all of it can be read. */
const char *debuginfo_remedy(struct debuginfo *info);

/* The address of a function or variable in the symbol table. */
bool debuginfo_symbol_address(struct debuginfo *info, const char *name, uint64_t *address);

struct tracepoint {
	const char *name;
	const struct ctype *prototype; /* its members are the arguments, with their names */
};

typedef VECTOR(struct tracepoint) tracepoint_list;

/* Appends the tracepoints that the kernel or the module defines whose names match the glob. */
struct error *debuginfo_tracepoints(struct debuginfo *info, const char *pattern,
				    tracepoint_list *found);

#endif
