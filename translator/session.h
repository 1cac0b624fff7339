/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of stap: what every stage may read, and what the stages leave for later ones. */
#ifndef SPILE_SESSION_H
#define SPILE_SESSION_H

#include "translator/options.h"

struct session {
	struct options options;
	struct kernel *kernel;	 /* the target; see translator/kernel/kernel.h */
	struct library *library; /* the tapset; see translator/syntax/library.h */
	const char *work_dir;	 /* private, removed at exit unless -k; see session_work_dir() */
	bool *used_arguments;	 /* for each script argument, whether $N, @N or argv has read it */
	/* Pass 2 has sought a program, a module or a header; see translation_cache.h. */
	bool reads_other_files;
	/* With --remote, where pass 4 leaves a module for each host, each with its own name. */
	string_list module_copies;
};

/* Creates the work folder on first use. NULL after reporting an error. */
const char *session_work_dir(struct session *session);

/* Prints a line to stderr if `pass` runs at `level` of verbosity or more. */
void session_log(const struct session *session, enum pass pass, int level, const char *format, ...)
	PRINTF_LIKE(4, 5);

#endif
