/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A program, as pass 2 builds it and pass 3 reads it. In its trees, `meaning` is:
 *
 *   NODE_NAME                  a struct variable; `number` is an enum access
 *   NODE_CALL                  a struct routine, or NULL for the print family
 *   NODE_BINARY, "=~" or "!~"  a struct pattern
 *   @save, @saved              a struct type_slot; see saved_values.c
 *   NODE_NUMBER, NODE_STRING   a struct column if it differs among a handler's points, else NULL
 *
 * The kids of a NODE_EMBEDDED are the globals that its pragmas name.
 */
#ifndef SPILE_SEMANTICS_PROGRAM_H
#define SPILE_SEMANTICS_PROGRAM_H

#include <spile.h>

#include "formats/capabilities.h"
#include "lib/util/name_table.h"
#include "translator/probes/probes.h"
#include "translator/semantics/semantics.h"

/* Things that must have one type share a root, which holds it and says why. */
struct type_slot {
	struct type_slot *parent;
	enum value_type type;
	struct span origin;
	unsigned int rank; /* of a root: bounds how long the chains of parents grow */
};

enum access {
	ACCESS_READ,
	ACCESS_ITERATE,
	ACCESS_WRITE,
	ACCESS_UPDATE,	   /* "+=", "++", ... */
	ACCESS_ACCUMULATE, /* "<<<"; after plan_sharing(), also an update of a counter */
	ACCESS_DELETE,
};

/* How handlers on several CPUs can use a global that needs a lock at the same time. */
enum sharing {
	NOT_SHARED,
	SHARED_TO_ADD, /* a statistic, or a counter: each CPU adds to a part of its own */
	SHARED_TO_READ,
	SHARDED_BY_THREAD, /* an array that has tid() as one of its keys */
};

struct variable {
	const char *name;
	struct span span;
	const struct global *global; /* NULL for a local */
	bool is_parameter;
	struct type_slot value;

	/* Of a global. */
	size_t index; /* in program.globals, which is the order of locking */
	bool has_arity;
	size_t arity; /* 0 for a scalar */
	struct span arity_origin;
	struct type_slot keys[SP_KEYS_MAX];
	struct sp_statistic_shape statistic;
	struct span histogram_origin;
	bool needs_lock;
	uint64_t sample_period;		 /* in ns, of a profile's array that only sampling fills */
	const struct variable *original; /* of a spare array, which is swapped with that one */
	enum sharing sharing;
	bool is_read_by_snapshot; /* by deferred timers */
	/* Where it is first named, in the order in which SystemTap resolves names. */
	const char *first_function; /* "" in a handler, NULL if nowhere */
	size_t first_mention;

	bool is_ever_assigned; /* dropped code counts */
	bool is_reported;
	size_t reads, writes; /* in the code that remains; an update is both */
	unsigned int visit;
};

typedef VECTOR(struct variable *) variable_list;
typedef VECTOR(struct routine *) routine_list;

/* What running some code, and all that it calls, may do. */
enum effect {
	EFFECT_VISIBLE = 0x1, /* it cannot be dropped */
	EFFECT_WRITES_GLOBALS = 0x2,
	EFFECT_WRITES_LOCALS = 0x4,
	EFFECT_NEEDS_LOCKS = 0x8,
	EFFECT_PREPARES = 0x10, /* it reaches a binding that has a before_lock part */
	EFFECT_RECURSES = 0x20,
	EFFECT_USES_REGISTERS = 0x40, /* or is not known to ignore them */
};

/* A function's @runtime declaration. */
struct binding {
	const char *entry; /* the C function */
	bool is_safe;
	bool takes_backtraces;
	bool stores;
	bool runs_in_any_task;
	bool ignores_registers;
	string_list providers;	   /* that must be set up for it */
	unsigned int capabilities; /* that staprun must have, as SP_CAPABILITY_BIT()s */
	const char *before_lock;   /* a part that may sleep, run before the handler takes locks */
};

struct lock_request {
	struct variable *global;
	enum sp_lock_mode mode;
};

/* A literal that differs among the points of one handler. */
struct column {
	size_t index;
	node_list values; /* one for each of the handler's points */
};

struct pattern {
	size_t index;
	struct sp_regex regex;
};

/* A probe and one of its sites. */
struct point {
	const struct site *site;
	const char *name; /* pn() */
	struct routine *handler;
	bool is_entry; /* it only evaluates @entry for a return probe */
	size_t index;  /* those of one handler are consecutive */
};

/* A probe's handler, or one instance of a function. */
struct routine {
	struct program *program;
	struct node *body;
	variable_list locals; /* the parameters come first */
	/* The first call or probe point that led to it, and the routine which holds that call. */
	struct span first_use;
	const struct routine *first_user;

	/* Of a function. */
	const struct function *function; /* NULL in a handler */
	struct type_slot result;
	struct routine *next_overload;
	const struct binding *binding; /* or NULL */
	bool is_pure;		       /* as its binding or its embedded C says */
	bool needs_guru;

	/* Of a handler. */
	const struct probe *probe;
	enum site_context context;
	struct routine *entry; /* the handler that evaluates its @entry, or NULL */
	VECTOR(struct point *) points;
	VECTOR(struct column *) columns;
	VECTOR(struct lock_request) locks;
	bool is_deferred; /* a timer's, which runs in a worker */

	/* From analyze_calls(). */
	routine_list callees;
	node_list global_uses;
	unsigned int effects;
	size_t index; /* in program.routines */
	unsigned int visit;
	bool is_open; /* the walk of the call graph is inside it */
};

struct program {
	struct session *session;
	const script_list *scripts; /* the user's */
	struct scopes *scopes;
	struct instantiation *instantiation;
	size_t suggestions, mentions;
	bool is_tolerant; /* a listing shows what it can, and reports nothing */
	bool has_failed;  /* in an earlier step, so that types and uses may be missing */

	VECTOR(struct point *) points; /* in the order of the source */
	routine_list handlers;
	routine_list listed_functions; /* kept although nothing calls them */
	routine_list user_functions;   /* even if the calls were dropped */
	routine_list routines;	       /* all that can run; callees before their callers */
	variable_list globals;
	node_list embedded;
	VECTOR(struct pattern *) patterns;
	string_list objects;

	struct sp_limits limits; /* `nesting` is 0 until it is given or computed */
	/* Of a string local at first, and of the buffers of embedded C: 512 unless -D gives one. */
	sp_u32 short_string_size;
	sp_u32 array_capacity;	 /* MAXMAPENTRIES, or 0 */
	int64_t table_kilobytes; /* MAXTABLEMEMORY, or -1 */
	int histogram_margin;	 /* by HIST_ELISION */
	bool reads_groups;	 /* it calls matched() or ngroups() */
	bool defers_timers;
	unsigned int visit; /* the stamp of the latest walk */
};

static inline bool is_write(enum access access)
{
	return access != ACCESS_READ && access != ACCESS_ITERATE;
}

/* Whether the variable's old value matters, so that assignments to it must be kept. */
static inline bool is_read(enum access access)
{
	return access != ACCESS_WRITE && access != ACCESS_ACCUMULATE;
}

enum value_type slot_type(const struct type_slot *slot);
/* Whether the type of its value, and of each key, is known. */
bool has_all_types(const struct variable *variable);
const char *type_name(enum value_type type);

/* The effects of one node without its kids, and of a whole tree. analyze_calls() must have run. */
unsigned int own_effects(const struct program *program, const struct node *node);
unsigned int tree_effects(const struct program *program, const struct node *node);

/* `root` and all that it can call, each once. */
routine_list reachable_routines(struct routine *root);
/* Appends those of them that no walk has reached since program.visit was last raised. */
void reach_from(struct routine *root, routine_list *reached);

/* What the program needs of staprun, as SP_CAPABILITY_BIT()s. */
unsigned int program_capabilities(const struct program *program);

/* Whether a handler of a kprobe, other than at a return, may use the registers. */
bool kprobes_use_registers(const struct program *program);

bool is_limit_name(const char *name, size_t length);

/* Whether a function's embedded C has a comment such as "pure". */
bool has_marker(const char *code, const char *marker);

#endif
