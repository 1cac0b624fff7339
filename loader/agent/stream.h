/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The protocol between staprun's front end and its agent, over one byte stream. The module's
 * commands and records pass through unchanged, and the records below use the same framing.
 */
#ifndef SPILE_LOADER_AGENT_STREAM_H
#define SPILE_LOADER_AGENT_STREAM_H

#include "formats/greeting.h"
#include "formats/protocol.h"

#include "lib/util/buffer.h"
#include "lib/util/error.h"

enum stream_type {
	STREAM_FIRST = 0x10000,

	/* To the agent. A run starts with LOAD and, if the agent is remote, IMAGE. */
	STREAM_LOAD = STREAM_FIRST, /* the NUL-terminated fields of enum load_field */
	STREAM_IMAGE,		    /* the module */
	STREAM_RELEASE,		    /* lets the -c command run */
	STREAM_SYSTEM,		    /* a shell command */
	STREAM_READ_FILE,	    /* a path; answered by FILE */
	STREAM_INPUT,		    /* at most PIPE_BUF bytes for the command; none for the end */
	STREAM_QUIT,
	STREAM_ALIVE, /* a heartbeat, with the timeout in seconds as an int */
	STREAM_KEYS,  /* a module's name, a NUL and bytes for its input probes */

	/* To the front end. */
	STREAM_LOADED,	    /* the command's PID, as an int, or 0 */
	STREAM_FAILED,	    /* a message and a remedy, each NUL-terminated */
	STREAM_REFUSED,	    /* struct stream_refusal */
	STREAM_FILE,	    /* an errno, as an int; then the contents */
	STREAM_WANTS_INPUT, /* one INPUT may be sent */
	STREAM_STDOUT,
	STREAM_STDERR,
	STREAM_EXITED,	   /* the command's wait status, as an int */
	STREAM_DONE,	   /* the module is unloaded */
	STREAM_KEYS_TAKEN, /* more KEYS may be sent */
};

enum load_field {
	LOAD_NAME,
	LOAD_RELEASE,
	LOAD_BUILD_ID, /* or empty */
	LOAD_COMMAND,  /* or empty */
	LOAD_FIELDS,
};

struct stream_refusal {
	sp_u32 command;
	int code;
};

/* The agent's end. A mutex serializes senders. Sending exits the process if the peer has gone. */
void stream_open(int input, int output);
/* What to poll for a hangup, or -1. */
int stream_hangup_fd(void);
/* A number that changes when bytes arrive, whether or not they are read. */
size_t stream_arrivals(void);
void stream_send(sp_u32 type, const void *payload, size_t size);
void stream_forward(const void *records, size_t size);
void stream_send_error(struct error *error); /* and frees it */
/* Waits for the record that is being sent, and blocks all later senders. */
void stream_seal(void);
/* The next record, which lives in `storage` and has a NUL after its payload; NULL at the end. */
struct sp_record *stream_receive(struct buffer *storage);

/* Appends one record. */
void record_append(struct buffer *records, sp_u32 type, const void *payload, size_t size);

#endif
