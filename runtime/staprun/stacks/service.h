/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of staprun that gives the module unwind tables and names the frames that it sends. */
#ifndef SPILE_STAPRUN_STACKS_SERVICE_H
#define SPILE_STAPRUN_STACKS_SERVICE_H

#include "runtime/staprun/module/link.h"
#include "runtime/staprun/module/module_file.h"

struct stack_service;

struct stack_options {
	const char *command; /* -c, or NULL */
	int target_pid;	     /* on the target machine, or 0 */
	int verbosity;
	bool no_warnings;
	bool no_on_demand;
	bool no_demangle;
	struct profile_files *profile_files; /* NULL if no profile is wanted */
};

/* Called between SP_COMMAND_CONFIGURE and SP_COMMAND_START, if the module needs "stack". */
struct error *stack_service_open(struct link *link, const struct module_file *module,
				 const struct stack_options *options,
				 struct stack_service **result);

/* Takes a record of the SP_RECORD_STACKS range; what it prints is appended to `output`. */
struct error *stack_service_record(struct stack_service *service, const struct sp_record *record,
				   struct buffer *output);

/* The probes are disarmed: sends whatever the end probes must find in the module. */
void stack_service_settle(struct stack_service *service);

/* Gives its warnings, writes the profile and frees it. */
struct error *stack_service_close(struct stack_service *service);

#endif
