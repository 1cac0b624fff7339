/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files and processes that "process" and "library" stand for, and uprobes in those files. */
#ifndef SPILE_PROBES_PROGRAMS_H
#define SPILE_PROBES_PROGRAMS_H

#include "lib/object/object.h"
#include "translator/debuginfo/debuginfo.h"
#include "translator/probes/kind.h"

/* How the forms start that for_each_program() understands. */
#define PROGRAM_FORMS "process{,(string),(number)}{,.library(string)}."

struct program {
	struct request request; /* it names this file alone */
	struct object *object;
	struct debuginfo *info;
	const char *fields; /* what all its points have in common */
};

typedef struct diagnostic *program_visitor(const struct program *program);

/* Visits every file of the request, and returns the first problem that came up. */
struct diagnostic *for_each_program(const struct request *request, program_visitor *visit);

struct diagnostic *open_program(const struct request *request, const char *path,
				struct program *program);

/* The programs that the request's "process" names: at least one, unless it returns why not. */
struct diagnostic *find_program_paths(const struct request *request, string_list *paths);

/* The initializer of a struct sp_process_choice. `program` may be NULL. */
const char *process_choice(const struct request *request, const char *program);

/* NULL if no code of the file is at `address`. `more_fields` is "" or starts with a comma. */
struct site *add_uprobe_site(const struct program *program, const struct request *request,
			     uint64_t address, bool is_one_of_many, const char *more_fields);

/* These two say why a return probe would break the program; NULL if it would not. */
struct diagnostic *check_returns(const struct program *program);
struct diagnostic *check_function_returns(const struct request *request, const char *function);

#endif
