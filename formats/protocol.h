/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a module and staprun say to each other. Stored modules depend on it: a released number or
 * layout never changes its meaning, and anything new gets a new number.
 *
 * Both directions carry records, padded to 8 bytes. Reading the control file yields a stream of
 * them; each write is one command.
 */
#ifndef SPILE_FORMATS_PROTOCOL_H
#define SPILE_FORMATS_PROTOCOL_H

#include "formats/types.h"

#define SP_PROTOCOL_VERSION 1

/*
 * The control file is in /proc, with the module's name after this prefix. Opening it to read and
 * write claims the module's one run. Opening it only to read fails with ESTALE if that is over.
 */
#define SP_CONTROL_PREFIX "spile-"

/*
 * A section of NUL-terminated "key=value" entries: protocol, kernel_release and kernel_build_id
 * (in hex, if known), and one "needs" for each capability that staprun must have.
 */
#define SP_INFO_SECTION ".spile.info"

#define SP_COMMAND_MAX (1 << 20) /* payload bytes */
#define SP_READ_SIZE (256 << 10) /* what a read must have room for; no record is larger */

struct sp_record {
	sp_u32 size; /* of the payload, without padding */
	sp_u32 type;
	char payload[];
};

#define SP_RECORD_SPAN(size) (sizeof(struct sp_record) + (((sp_size)(size) + 7) & ~(sp_size)7))

enum sp_record_type {
	SP_RECORD_TEXT = 2,
	SP_RECORD_WARNING, /* text, with no prefix and no final newline */
	SP_RECORD_ERROR,   /* likewise; the run's status becomes 1 */
	SP_RECORD_SYSTEM,  /* a shell command */
	SP_RECORD_STARTED,
	SP_RECORD_EXIT_REQUESTED,
	SP_RECORD_DISARMED,
	SP_RECORD_FINISHED,
	SP_RECORD_SWITCH_FILE,
	/* These two are sent only by a module that needs SP_CAP_JSON. */
	SP_RECORD_JSON_LINE,	  /* the next line of text is JSON already */
	SP_RECORD_STACK_END,	  /* follows a stack's frames; why it is truncated, or nothing */
	SP_RECORD_STACKS = 0x100, /* up to 0x1ff: formats/stack_protocol.h */
};

/* In the order of a run. START, DISARM and FINISH are each answered by a record, come what may. */
enum sp_command_type {
	SP_COMMAND_CONFIGURE = 1,  /* struct sp_configuration */
	SP_COMMAND_SET_GLOBAL,	   /* "name=value" */
	SP_COMMAND_START,	   /* arms the probes and runs begin */
	SP_COMMAND_DISARM,	   /* no handler runs after the answer, but end and error */
	SP_COMMAND_FINISH,	   /* runs end or error, and reports what was lost */
	SP_COMMAND_SET_TIME_ZONE,  /* struct sp_time_zone; before START, if the module needs it */
	SP_COMMAND_SET_HOST,	   /* struct sp_host; likewise, under --remote */
	SP_COMMAND_SEND_PROFILE,   /* while it runs: sends the profile so far, and starts another */
	SP_COMMAND_CHOOSE_TARGETS, /* struct sp_target_choice; before CONFIGURE */
	SP_COMMAND_STACKS = 0x100, /* up to 0x1ff: formats/stack_protocol.h */
};

#define SP_BUFFER_MEGABYTES_MAX 2048

struct sp_configuration {
	sp_u32 buffer_size; /* bytes, or 0 for the default */
	sp_u32 target;	    /* in the writer's PID namespace, or 0 */
	sp_u32 flags;
	sp_u32 reserved;
};

/* An info entry of the modules that know SP_COMMAND_CHOOSE_TARGETS. */
#define SP_CHOOSES_TARGETS_KEY "chooses_targets"

enum sp_target_kind {
	SP_TARGET_PID,	     /* in decimal, in the writer's PID namespace */
	SP_TARGET_COMM,	     /* a process's name */
	SP_TARGET_CGROUP,    /* a path in the unified hierarchy, as "/a/b" */
	SP_TARGET_CONTAINER, /* the start of an ID */
	SP_TARGET_KINDS,
};

#define SP_TARGETS_MAX 1024

struct sp_target_choice {
	sp_u32 kind;
	char values[]; /* each NUL-terminated */
};

struct sp_time_zone {
	sp_long seconds_west;
	char name[24]; /* padded with NULs */
};

struct sp_host {
	sp_long index;
	char url[256]; /* padded with NULs */
};

/* The target is the -c command, stopped just before its exec. */
#define SP_TARGET_IS_STOPPED 0x1

#endif
