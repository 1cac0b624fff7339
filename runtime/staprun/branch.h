/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A whole run in a child process, for a parent that records or merges what it prints. */
#ifndef SPILE_STAPRUN_BRANCH_H
#define SPILE_STAPRUN_BRANCH_H

#include <poll.h>
#include <sys/types.h>

#include "lib/util/buffer.h"
#include "runtime/staprun/options.h"

enum branch_pipe {
	BRANCH_OUTPUT,	 /* its standard output */
	BRANCH_MESSAGES, /* its standard error */
	BRANCH_LIFE,	 /* carries a byte once the probes are armed, and ends when the run does */
	BRANCH_PIPES,
};

struct branch {
	pid_t pid; /* 0 once it has ended and all its text is in `text` */
	int pipes[BRANCH_PIPES];
	struct buffer text[BRANCH_LIFE]; /* the caller takes from these */
	bool is_armed;
	int status;
};

#define BRANCH_UNSTARTED ((struct branch){ .pipes = { -1, -1, -1 }, .status = 1 })

/* The run ends with this process. Of its descriptors it keeps stdin and options->stream_fd. */
struct error *branch_start(struct branch *branch, const struct run_options *options);

/* What to poll for, and what to do when poll() returns. Each takes BRANCH_PIPES entries. */
void branch_poll_requests(const struct branch *branch, struct pollfd *requests);
void branch_read(struct branch *branch, const struct pollfd *requests);

void branch_signal(const struct branch *branch, int number);
void branch_free(struct branch *branch);

/* Closes every descriptor above the standard ones but these two, which may be -1. */
void close_descriptors_except(int one, int other);

#endif
