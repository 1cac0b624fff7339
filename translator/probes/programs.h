/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files and processes that "process" and "library" stand for, and uprobes in those files. */
#ifndef SPILE_PROBES_PROGRAMS_H
#define SPILE_PROBES_PROGRAMS_H

#include "lib/object/object.h"
#include "translator/debuginfo/debuginfo.h"
#include "translator/probes/kind.h"

/* How the forms start that for_each_program() understands. */
#define PROGRAM_FORMS "process{,(string),(number)}{,.library(string)}."

struct probed_file {
	struct request request; /* it names this file alone */
	struct object *object;
	struct debuginfo *info;
	const char *fields; /* what all its points have in common */
};

typedef struct diagnostic *program_visitor(const struct probed_file *program);

/* Visits every file of the request, and returns the first problem that came up. */
struct diagnostic *for_each_program(const struct request *request, program_visitor *visit);

struct diagnostic *open_program(const struct request *request, const char *path,
				struct probed_file *program);

/* `choice` initializes a struct sp_process_choice. */
typedef void choice_visitor(const struct request *request, const char *choice);

/* For probes on whole processes: visits each program or PID that is named, or else any process. */
struct diagnostic *for_each_process_choice(const struct request *request, choice_visitor *visit);

/* The problem of a bare "process" with neither -c nor -x. */
struct diagnostic *unnamed_program(const struct request *request);

/* NULL if no code of the file is at `address`. `more_fields` is "" or starts with a comma. */
struct site *add_uprobe_site(const struct probed_file *program, const struct request *request,
			     uint64_t address, bool is_one_of_many, const char *more_fields);

/* These two say why a return probe would break the program; NULL if it would not. */
struct diagnostic *check_returns(const struct probed_file *program);
struct diagnostic *check_function_returns(const struct request *request, const char *function);

#endif
