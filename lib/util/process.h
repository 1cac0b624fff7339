/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Other programs, started without a shell. None outlives the thread that started it. */
#ifndef SPILE_UTIL_PROCESS_H
#define SPILE_UTIL_PROCESS_H

#include <sys/types.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* Only `arguments` is required. Both lists end with NULL. */
struct command {
	const char *const *arguments;	/* the first is looked up in PATH */
	const char *const *environment; /* changes: "NAME=VALUE" sets, and "NAME" removes */
	const char *folder;
	const int *passed_fds; /* stay open in the child, under the same numbers */
	size_t passed_fd_count;
	/* Otherwise stdin is empty, and stdout and stderr are collected together. */
	bool shares_stdio;
	const int *stream; /* if set, it is stdin and stdout, and only stderr is collected */
	/* In a session of its own, where the terminal's signals do not reach it. */
	bool is_detached;
	void (*prepare)(void); /* runs in the child */
};

struct process {
	pid_t pid; /* 0 before the start and after the end */
	int output_fd;
	int hangup_fd; /* closing it kills what a child with collected output has started */
	int status;    /* as a shell gives it: the exit code, or 128 plus the signal */
};

/* The error's code is that of exec, such as ENOENT. */
struct error *process_start(struct process *process, const struct command *command);
bool process_has_ended(const struct process *process);
/* Waits for the end and returns the status. Appends what it printed, unless `output` is NULL. */
int process_wait(struct process *process, struct buffer *output);
/* Kills it and waits, if it was started and has not been waited for. */
void process_kill(struct process *process, struct buffer *output);
/* The same, but it first has so long to end by itself. */
void process_end_within(struct process *process, int milliseconds, struct buffer *output);

/* Starts and waits. A status other than 0 is an error that quotes what the program printed. */
struct error *process_run(const struct command *command, struct buffer *output);

/* The file that PATH gives for `name`, which the caller frees, or NULL. */
char *process_find_program(const char *name);

/*
 * For the start of main(). A closed stdin, stdout or stderr would become the next file opened, so
 * it is opened on /dev/null. Writing to it still fails.
 */
void process_fill_standard_descriptors(void);

/* For the end of main(): `status`, or 1 after reporting that stdout could not be written. */
int process_exit_status(int status);

#endif
