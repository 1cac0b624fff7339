/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A whole run in a child process, for a parent that records or merges what it prints. */
#ifndef SPILE_LOADER_CHILD_SESSION_H
#define SPILE_LOADER_CHILD_SESSION_H

#include <poll.h>
#include <sys/types.h>

#include "lib/util/buffer.h"
#include "loader/options.h"

enum child_session_pipe {
	CHILD_SESSION_OUTPUT,	/* its standard output */
	CHILD_SESSION_MESSAGES, /* its standard error */
	CHILD_SESSION_STATE,	/* one byte when the probes are armed; EOF when the run ends */
	CHILD_SESSION_PIPES,
};

struct child_session {
	pid_t pid; /* 0 once it has ended and all its text is in `text` */
	int pipes[CHILD_SESSION_PIPES];
	struct buffer text[CHILD_SESSION_STATE]; /* the caller takes from these */
	bool is_armed;
	int status;
};

#define CHILD_SESSION_UNSTARTED ((struct child_session){ .pipes = { -1, -1, -1 }, .status = 1 })

/* The child gets SIGTERM when this process exits. It inherits only stdin and options->stream_fd. */
struct error *child_session_start(struct child_session *child, const struct run_options *options);

/* What to poll for, and what to do when poll() returns. Each takes CHILD_SESSION_PIPES entries. */
void child_session_poll_requests(const struct child_session *child, struct pollfd *requests);
void child_session_read(struct child_session *child, const struct pollfd *requests);

void child_session_signal(const struct child_session *child, int number);
void child_session_free(struct child_session *child);

/* Closes every descriptor above the standard ones but these two, which may be -1. */
void close_descriptors_except(int one, int other);

#endif
