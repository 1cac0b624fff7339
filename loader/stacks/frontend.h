/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of staprun that gives the module unwind tables and names the frames that it sends. */
#ifndef SPILE_LOADER_STACKS_FRONTEND_H
#define SPILE_LOADER_STACKS_FRONTEND_H

#include "loader/module/transport.h"
#include "loader/module/module_file.h"

struct stack_frontend;

struct stack_options {
	const char *command; /* -c, or NULL */
	int target_pid;	     /* on the target machine, or 0 */
	int verbosity;
	bool no_warnings;
	bool no_on_demand;
	bool no_demangle;
	bool no_script_frames;
	struct profile_files *profile_files; /* NULL if no profile is wanted */
};

/* Called between SP_COMMAND_CONFIGURE and SP_COMMAND_START, if the module needs "stack". */
struct error *stack_frontend_open(struct transport *transport, const struct module_file *module,
				  const struct stack_options *options,
				  struct stack_frontend **result);

/* Takes a record of the SP_RECORD_STACKS range; what it prints is appended to `output`. */
struct error *stack_frontend_record(struct stack_frontend *frontend, const struct sp_record *record,
				    struct buffer *output);

/* Tables are compiled in the background. When this descriptor is readable, call the next. */
int stack_frontend_fd(const struct stack_frontend *frontend);
void stack_frontend_poll(struct stack_frontend *frontend);

/* The probes are disarmed: sends whatever the end probes must find in the module. */
void stack_frontend_finalize(struct stack_frontend *frontend);

/* Gives its warnings, writes the profile and frees it. */
struct error *stack_frontend_close(struct stack_frontend *frontend);

#endif
