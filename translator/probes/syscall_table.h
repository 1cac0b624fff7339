/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The translator's view of the table of system calls. */
#ifndef SPILE_PROBES_SYSCALL_TABLE_H
#define SPILE_PROBES_SYSCALL_TABLE_H

#include <spile/syscalls/formats.h>

#include "lib/util/buffer.h"
#include "translator/session.h"

/* In kernel.syscall(), it makes a site that has the call's variables and never fires. */
#define IDLE_SYSCALL_PREFIX "compat_"

struct syscall_format {
	enum sp_syscall_view view;
	unsigned int size;
	bool is_signed;
	const char *pointer_type; /* or NULL */
};

struct syscall_argument {
	const struct syscall_format *format; /* NULL after the last */
	const char *text;		     /* "declaration, script names..." */
};

struct syscall {
	const char *name;
	enum sp_syscall_result result;
	struct syscall_argument arguments[SP_SYSCALL_ARGUMENTS + 1];
};

extern const struct syscall_format syscall_formats[SP_FORMAT_COUNT];

/* The last has no name. The runtime numbers them from 1. */
extern const struct syscall syscalls[];

const struct syscall *syscall_named(const char *name); /* or NULL */

const char *argument_name(const struct syscall_argument *argument);
const char *argument_pointer_type(const struct syscall_argument *argument); /* NULL for a number */
string_list argument_script_names(const struct syscall_argument *argument);

/* Writes the aliases of the family "syscall", "nd_syscall" or "tp_syscall". */
void write_syscall_aliases(const struct session *session, const char *family, struct buffer *text,
			   struct buffer *exact_text);

#endif
