// SPDX-License-Identifier: GPL-2.0-or-later
/* The limits that -D sets. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "translator/semantics/passes.h"

#define SHORT_STRING_SIZE 512
#define SPARE_NESTING 10 /* for a program that recurses */

enum limit {
	ACTIONS,
	SESSION_ACTIONS,
	STRING_SIZE,
	ARRAY_CAPACITY,
	NESTING,
	BACKTRACE,
	ERRORS,
	SKIPPED,
	MEMORY,
	TABLE_MEMORY,
	NO_OVERLOAD,
	ELISION,
	LIMIT_COUNT,
};

static const struct limit_rule {
	const char *name;
	int64_t least, most, preset;
} rules[LIMIT_COUNT] = {
	[ACTIONS] = { "MAXACTION", 0, INT64_MAX / 16, 10000 },
	[SESSION_ACTIONS] = { "MAXACTION_INTERRUPTIBLE", 1, INT64_MAX, 20000000 },
	[STRING_SIZE] = { "MAXSTRINGLEN", 2, 32768, SP_DEFAULT_STRING_SIZE },
	[ARRAY_CAPACITY] = { "MAXMAPENTRIES", 1, INT32_MAX, 0 },
	[NESTING] = { "MAXNESTING", 1, 10000, 0 },
	[BACKTRACE] = { "MAXBACKTRACE", 1, 100000, 512 },
	[ERRORS] = { "MAXERRORS", 0, INT64_MAX, 0 },
	[SKIPPED] = { "MAXSKIPPED", -1, INT64_MAX, -1 },
	[MEMORY] = { "MAXMEMORY", 1, INT64_MAX / 1024, 256 << 10 },
	[TABLE_MEMORY] = { "MAXTABLEMEMORY", 0, INT32_MAX, -1 },
	[NO_OVERLOAD] = { "STP_NO_OVERLOAD", INT64_MIN, INT64_MAX, 0 },
	[ELISION] = { "HIST_ELISION", INT64_MIN, INT64_MAX, SP_HISTOGRAM_MARGIN },
};

static const struct limit_rule *find_rule(const char *name, size_t length)
{
	for (size_t i = 0; i < LIMIT_COUNT; i++)
		if (strlen(rules[i].name) == length && !strncmp(rules[i].name, name, length))
			return &rules[i];
	return NULL;
}

bool is_limit_name(const char *name, size_t length)
{
	return find_rule(name, length);
}

static bool parse_value(const struct limit_rule *rule, const char *text, int64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoll(text, &end, 0);
	if (!errno && end != text && !end[strspn(end, "uUlL")] && *value >= rule->least &&
	    *value <= rule->most)
		return true;
	diagnostic_report(diagnostic_hint(
		diagnostic_new(SEMANTIC_ERROR, "bad-limit", (struct span){ 0 },
			       "'%s' is not a valid value for %s", text, rule->name),
		"give a whole number from %" PRId64 " to %" PRId64, rule->least, rule->most));
	return false;
}

/* Names that probe kinds read, and SystemTap's limits that mean nothing here. */
static const char *const other_limits[] = { "KRETACTIVE",	    "STP_PROCFS_BUFSIZE",
					    "STAP_CALLEE_MATCHALL", "MAXTRYLOCK",
					    "MAXUPROBES",	    "MINSTACKSPACE",
					    "TRYLOCKDELAY",	    "STP_MAXMEMORY" };

static bool is_in_scripts(const struct program *program, const char *name)
{
	vector_each(script, program->scripts)
		if (memmem((*script)->source->text, (*script)->source->length, name, strlen(name)))
			return true;
	return false;
}

/* Any other name is a macro for embedded C, so only one that looks like a limit gets a warning. */
static void warn_if_misspelt(const struct program *program, const char *name)
{
	string_list known = { 0 };
	struct diagnostic *warning;
	const char *nearest;

	for (size_t i = 0; i < LIMIT_COUNT; i++)
		vector_push(&known, rules[i].name);
	for (size_t i = 0; i < COUNT_OF(other_limits); i++) {
		if (!strcmp(name, other_limits[i]))
			return;
		vector_push(&known, other_limits[i]);
	}
	nearest = nearest_name(name, &known);
	if ((!nearest && strncasecmp(name, "MAX", 3) != 0) || is_in_scripts(program, name))
		return;
	warning = diagnostic_new(WARNING, "unknown-limit", (struct span){ 0 }, "-D%s sets no limit",
				 name);
	diagnostic_report(nearest ? diagnostic_hint(warning, "did you mean -D%s?", nearest)
				  : diagnostic_hint(warning, "'man stap' lists the limits"));
}

void read_limits(struct program *program)
{
	const struct options *options = &program->session->options;
	bool given[LIMIT_COUNT] = { false };
	int64_t values[LIMIT_COUNT];

	for (size_t i = 0; i < LIMIT_COUNT; i++)
		values[i] = rules[i].preset;
	vector_each(define, &options->defines) {
		size_t length = strcspn(*define, "=");
		const struct limit_rule *rule = find_rule(*define, length);
		const char *text = (*define)[length] ? *define + length + 1 : "1";

		if (rule)
			given[rule - rules] = parse_value(rule, text, &values[rule - rules]);
		else
			warn_if_misspelt(program, arena_strndup(*define, length));
	}
	if (given[ACTIONS] && !given[SESSION_ACTIONS])
		values[SESSION_ACTIONS] = 10 * values[ACTIONS];
	if (options->suppress_time_limits)
		values[ACTIONS] = values[SESSION_ACTIONS] = INT64_MAX;

	if (values[ELISION] < 0 || values[ELISION] > SP_LINEAR_BUCKETS_MAX)
		values[ELISION] = SP_LINEAR_BUCKETS_MAX;

	program->histogram_margin = (int)values[ELISION];
	program->short_string_size =
		given[STRING_SIZE] ? (sp_u32)values[STRING_SIZE] : SHORT_STRING_SIZE;
	program->table_kilobytes = values[TABLE_MEMORY];
	program->array_capacity = (sp_u32)values[ARRAY_CAPACITY];
	program->limits = (struct sp_limits){
		.actions = values[ACTIONS],
		.session_actions = values[SESSION_ACTIONS],
		.errors = values[ERRORS],
		.skipped = values[SKIPPED],
		.memory = (sp_u64)values[MEMORY] * 1024,
		.string_size = (sp_u32)values[STRING_SIZE],
		.nesting = (sp_u32)values[NESTING],
		.backtrace = (sp_u32)values[BACKTRACE],
		.no_overload = given[NO_OVERLOAD] || options->suppress_time_limits,
	};
}

/* Unless it is given, MAXNESTING is the longest chain of calls that does not recurse. */
void plan_nesting(struct program *program)
{
	sp_u32 *depths = arena_alloc(program->routines.count * sizeof(*depths));
	sp_u32 deepest = 1, spare = 0;

	if (program->limits.nesting)
		return;
	vector_each(each, &program->routines) {
		const struct routine *routine = *each;
		sp_u32 depth = 0;

		vector_each(callee, &routine->callees)
			if (depths[(*callee)->index] > depth)
				depth = depths[(*callee)->index];
		depth += routine->function && !routine->binding;
		depths[routine->index] = depth;
		if (depth > deepest)
			deepest = depth;
		if (routine->effects & EFFECT_RECURSES)
			spare = SPARE_NESTING;
	}
	program->limits.nesting = deepest + spare;
}
