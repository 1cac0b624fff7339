/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of pass 2, which elaborate.c lists in order, and what they share. */
#ifndef SPILE_SEMANTICS_PASSES_H
#define SPILE_SEMANTICS_PASSES_H

#include "translator/semantics/program.h"

struct program *program_new(struct session *session, const script_list *scripts);

void read_limits(struct program *program);
void warn_of_unused_arguments(struct program *program);
void instantiate_probes(struct program *program);
void drop_unused_code(struct program *program);
void infer_types(struct program *program);
void fold_program(struct program *program);
void call_for_saved_values(struct program *program);
void call_for_counters(struct program *program);
void drop_empty_probes(struct program *program);
void warn_of_unassigned(struct program *program);
void export_profiles(struct program *program);
void display_unread_globals(struct program *program);
void check_program(struct program *program);
void merge_handlers(struct program *program);
void plan_locks(struct program *program);
/* sharing.c, for plan_locks() */
void plan_sharing(struct program *program);
bool is_interval_timer(const struct routine *handler);
/* deferred_timers.c */
void defer_timers(struct program *program);
void plan_nesting(struct program *program);

/* Builds the call graph, and finds each routine's effects and how often each variable is used. */
void analyze_calls(struct program *program);

/* Appends each @saved(SLOT) that reads what `save` stores, in `readers` of a return probe. */
void find_saved_reads(const routine_list *readers, const struct node *save, node_list *reads);

void fold_constants(struct node **tree);

/*
 * Diagnostics about the code of `routine`, which may be NULL. If the place is in the library, notes
 * show the way there from the user's script.
 */
struct diagnostic *error_in(const struct routine *routine, const char *tag, struct span span,
			    const char *format, ...) PRINTF_LIKE(4, 5);
struct diagnostic *show_way_to(struct diagnostic *diagnostic, const struct routine *routine,
			       struct span span);
void report(const struct program *program, const struct diagnostic *diagnostic);

/* A suggestion searches all names, so only the first few diagnostics get one. */
bool may_suggest(struct program *program);

#define report_in(routine, ...) report((routine)->program, error_in(routine, __VA_ARGS__))
#define report_hinting(routine, hint, ...)                                                         \
	report((routine)->program, diagnostic_hint(error_in(routine, __VA_ARGS__), "%s", hint))

static inline bool is_users(struct span span)
{
	return span.source && !span.source->is_library;
}

/* The tapset's code must work whatever names a script defines. */
static inline bool is_tapsets(struct span span)
{
	return span.source && span.source->is_library && !span.source->is_included;
}

#endif
