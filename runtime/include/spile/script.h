/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables by which a script describes itself. Generated code defines `sp_script`. */
#ifndef SPILE_SCRIPT_H
#define SPILE_SCRIPT_H

#include <spile/context.h>
#include <spile/functions.h>

/* The first member of every provider's description of a probe site. */
struct sp_probe {
	void (*handler)(struct sp_context *c);
	const char *point;    /* pp() */
	const char *name;     /* pn() */
	const char *function; /* ppfunc(), or NULL */
	sp_u32 index;	      /* below sp_script.probe_count */
};

/* A provider and its points. One that only serves tapset functions has none. */
struct sp_probe_group {
	const struct sp_provider *provider; /* NULL ends the list */
	const void *points;
	sp_u32 count;
};

/* A scalar global that -G may set. Either `number` or `text` is NULL. */
struct sp_setting {
	const char *name; /* NULL ends the list */
	sp_long *number;
	sp_string *text;
	/* sp_store_string(), for `text`. A call by name would link the allocator into all. */
	bool (*store)(struct sp_context *c, sp_string *slot, sp_string value);
};

/* The translator fills in every one, from -D or its default. */
struct sp_limits {
	sp_long actions;	 /* MAXACTION */
	sp_long session_actions; /* MAXACTION_INTERRUPTIBLE: for begin, end and error */
	sp_long errors;		 /* MAXERRORS */
	sp_long skipped;	 /* MAXSKIPPED; negative for no limit */
	sp_u64 memory;		 /* MAXMEMORY, in bytes: for arrays, strings and stacks */
	sp_u32 string_size;	 /* MAXSTRINGLEN */
	sp_u32 nesting;		 /* MAXNESTING */
	sp_u32 backtrace;	 /* MAXBACKTRACE */
	bool no_overload;	 /* STP_NO_OVERLOAD */
};

struct sp_script {
	struct sp_limits limits;
	sp_u64 scratch_size; /* the most that one handler can use */
	sp_u64 reserve_size; /* memory to preallocate; 0 if nothing is ever stored */
	sp_u32 probe_count;
	bool guru;		    /* -g */
	bool timing;		    /* -t */
	bool json;		    /* --json */
	bool suppress_errors;	    /* --suppress-handler-errors */
	bool defers_timers;	    /* interval timers run their handlers in a worker */
	bool kprobes_use_registers; /* in a handler other than a return's */
	/* Creates arrays and gives globals their first values. It may sleep. Or NULL. */
	void (*set_up)(struct sp_context *c);
	const struct sp_setting *settings;   /* or NULL */
	struct sp_lock *const *shared_locks; /* ends with NULL; or NULL */
	void (*unpack)(void);		     /* fills in the points of large groups; or NULL */
	/* sp_snapshot_all(), or NULL. A call by name would link arrays into every script. */
	void (*snapshot_all)(struct sp_context *c);
	const struct sp_probe_group *groups;
};

extern const struct sp_script sp_script;

#endif
