// SPDX-License-Identifier: GPL-2.0-or-later
/* How much scratch memory each context needs. Every CPU has several, so it is kept small. */
#include <sys/param.h>

#include "translator/emit/emitter.h"

#define LONG_STRING_POOL ((size_t)256 << 10)
#define LONG_STRINGS_IN_CALL 5 /* the buffers that one call of the runtime can have open */

/*
 * Routines are charged for short strings. By default a string can be much longer, but few are at
 * one time, so they share a pool. A given MAXSTRINGLEN is charged in full and needs none.
 */
static size_t long_string_scratch(const struct emitter *emitter, size_t charged)
{
	size_t longest = emitter->program->limits.string_size;
	size_t strings = charged / emitter->program->short_string_size;

	if (longest == emitter->program->short_string_size)
		return 0;
	if (!strings && !emitter->has_backtraces)
		return longest;
	return LONG_STRINGS_IN_CALL * longest +
	       MIN(strings * (SP_MEDIUM_STRING_SIZE + longest), LONG_STRING_POOL);
}

/* The heaviest chain of calls; with recursion, as many more calls as MAXNESTING allows. */
size_t handler_scratch_size(const struct emitter *emitter)
{
	const struct program *program = emitter->program;
	size_t *totals = arena_alloc(program->routines.count * sizeof(*totals));
	size_t heaviest = 0, recursive = 0, matching = 0;
	bool recurses = false;

	vector_each(each, &program->routines) {
		const struct routine *routine = *each;
		size_t own = emitter->scratch_sizes[routine->index], below = 0;

		vector_each(callee, &routine->callees)
			below = MAX(below, totals[(*callee)->index]);
		totals[routine->index] = own + below;
		heaviest = MAX(heaviest, own + below);
		if (routine->function && (routine->effects & EFFECT_RECURSES))
			recursive = MAX(recursive, own);
		recurses |= routine->effects & EFFECT_RECURSES;
	}
	vector_each(pattern, &program->patterns)
		matching = MAX(matching, SP_MATCH_SCRATCH((*pattern)->regex.step_count));
	/* There is then a chain that leads into the cycles, and another that leads out. */
	if (recurses)
		heaviest = 2 * heaviest + recursive * program->limits.nesting;
	/* One more string is a function's result, on its way to the caller. */
	return heaviest + matching + SP_CALL_SCRATCH(program->short_string_size) +
	       SP_STRING_SCRATCH(program->short_string_size) +
	       long_string_scratch(emitter, heaviest);
}
