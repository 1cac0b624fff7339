/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a kind of probe implements, and what it may use.
 *
 * To add one:
 * 1. Define its struct probe_kind in a file here, and list it in registry.c and local.mk.
 * 2. Describe its points in runtime/include/spile/providers/NAME.h. List that in
 *    translator/site.h, and its members in translator/emit/points.c.
 * 3. Define sp_NAME_provider in runtime/kernel/providers/NAME.c.
 * 4. Add it to docs/probes.md, and cases to testsuite/cases/probes.
 */
#ifndef SPILE_PROBES_KIND_H
#define SPILE_PROBES_KIND_H

#include "lib/util/buffer.h"
#include "lib/util/wildcard.h"
#include "translator/probes/probes.h"

/* A probe point that fits one form. No component's name holds a wildcard any more. */
struct request {
	struct session *session;
	struct probe_point point;
	site_list *sites;
};

struct probe_kind {
	/* Ends with NULL. Braces expand as in a shell; an argument is (number) or (string). */
	const char *const *forms;
	/* Adds sites to the request. If it adds none it returns why; else the result is unused. */
	struct diagnostic *(*resolve)(const struct request *request);

	/* The first components of the aliases that it makes, ending with NULL; or NULL. */
	const char *const *alias_families;
	/* Writes one family as script text. No wildcard will match what goes to `exact_text`. */
	void (*write_aliases)(const struct session *session, const char *family,
			      struct buffer *text, struct buffer *exact_text);
};

/* The first component called `name`, or NULL. */
const struct component *request_component(const struct request *request, const char *name);
bool request_has(const struct request *request, const char *name);
/* A component's argument; NULL or `fallback` if it has none of that type. */
const char *request_string(const struct request *request, const char *name);
int64_t request_number(const struct request *request, const char *name, int64_t fallback);
/* The value of -D NAME=NUMBER, or `fallback`. */
int64_t request_define(const struct request *request, const char *name, int64_t fallback);

/* A copy in which the component `name` has another argument, for naming sites exactly. */
struct request request_with(const struct request *request, const char *name, const char *argument);

/* Why nothing matched, placed at the component `name`. */
struct diagnostic *request_problem(const struct request *request, const char *name, const char *tag,
				   const char *format, ...) PRINTF_LIKE(4, 5);
/* The same from an error of a lower layer, which is freed. */
struct diagnostic *request_error(const struct request *request, const char *name, const char *tag,
				 struct error *error);
/* Reports a fault that "?" does not excuse, and returns it. */
struct diagnostic *refuse(struct diagnostic *problem);
/* Sets *first to `problem` unless it is set. */
void keep_first(struct diagnostic **first, struct diagnostic *problem);
/* Adds the nearest of `candidates` to `problem` as a hint. False if none is near. */
bool suggest(struct diagnostic *problem, const char *name, const string_list *candidates);

/* These two return NULL if all is well, and else what they refused. */
struct diagnostic *require_range(const struct request *request, const char *name, int64_t least,
				 int64_t most);
struct diagnostic *require_guru(const struct request *request, const char *name);
/* Returns why the kernel cannot serve the request, if it lacks the CONFIG_ option. */
struct diagnostic *require_config(const struct request *request, const char *option);

/* Appends a site that is named as the request is. The caller fills in the provider's point. */
struct site *add_site(const struct request *request, enum provider provider,
		      enum site_context context);

/*
 * Makes `site` a return probe, whose point has a struct sp_pairing, and gives it an entry site
 * with the same point and `entry_scope`.
 */
void pair_with_entry(struct site *site, const struct scope *entry_scope);

/* Adds a constant string, such as "$name" for $$name. */
void add_text_variable(struct scope *scope, const char *name, const char *text);

bool is_pattern(const char *text);
bool matches_any(const char *name, const char *const *patterns, size_t count);

#endif
