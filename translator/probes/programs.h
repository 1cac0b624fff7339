/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files and processes that "process" and "library" stand for, and uprobes in those files. */
#ifndef SPILE_PROBES_PROGRAMS_H
#define SPILE_PROBES_PROGRAMS_H

#include "lib/object/object.h"
#include "translator/debuginfo/code.h"
#include "translator/probes/kind.h"

/* How the forms start that for_each_program() understands. */
#define PROGRAM_FORMS "process{,(string),(number)}{,.library(string)}."

struct probed_file {
	struct request request; /* it names this file alone */
	struct object *object;
	struct debuginfo *info;
	struct sp_uprobe_point point; /* what all its sites have in common */
};

typedef struct diagnostic *program_visitor(const struct probed_file *program);

/* Visits every file of the request, and returns the first problem that came up. */
struct diagnostic *for_each_program(const struct request *request, program_visitor *visit);

struct diagnostic *open_program(const struct request *request, const char *path,
				struct probed_file *program);

typedef void choice_visitor(const struct request *request, const struct sp_process_choice *choice);

/* For probes on whole processes: visits each program or PID that is named, or else any process. */
struct diagnostic *for_each_process_choice(const struct request *request, choice_visitor *visit);

/* The problem of a bare "process" with neither -c nor -x. */
struct diagnostic *unnamed_program(const struct request *request);

/* NULL if no code of the file is at `address`. */
struct site *add_uprobe_site(const struct probed_file *program, const struct request *request,
			     uint64_t address, bool is_one_of_many);

/* Why the function cannot have a return probe; NULL if it can. */
struct diagnostic *check_function_returns(const struct request *request, const char *function);
/* Completes the point of a probe at the entry of `function`, so that it fires once for each call.
 */
void follow_calls(const struct probed_file *program, const struct code_place *function,
		  bool to_returns, struct sp_uprobe_point *point);
/* The same for a return probe on a PLT entry. */
void follow_plt_calls(const char *function, struct sp_uprobe_point *point);

#endif
