// SPDX-License-Identifier: GPL-2.0-or-later
/* Spreads the uses of globals from callees to callers, as sets of bits. */
#include "translator/semantics/uses.h"

#define WORD_BITS 64

static uint64_t *bits_to_change(const struct use_sets *sets, const struct routine *routine)
{
	if (!sets->bits[routine->index])
		sets->bits[routine->index] = arena_alloc(sets->words * sizeof(uint64_t));
	return sets->bits[routine->index];
}

/* Returns whether the caller's set grew. */
static bool inherit(const struct use_sets *sets, const struct routine *caller,
		    const struct routine *callee)
{
	const uint64_t *from = sets->bits[callee->index];
	uint64_t *to = from ? bits_to_change(sets, caller) : NULL, added = 0;

	for (size_t i = 0; from && i < sets->words; i++) {
		added |= from[i] & ~to[i];
		to[i] |= from[i];
	}
	return added;
}

struct use_sets gather_uses(const struct program *program, bool (*matters)(const struct node *name))
{
	struct use_sets sets = { program, program->globals.count / WORD_BITS + 1,
				 arena_alloc(program->routines.count * sizeof(uint64_t *)) };
	bool has_grown = true;

	vector_each(routine, &program->routines) {
		vector_each(use, &(*routine)->global_uses) {
			size_t index = ((const struct variable *)(*use)->meaning)->index;

			if (matters(*use))
				bits_to_change(&sets, *routine)[index / WORD_BITS] |=
					1ULL << (index % WORD_BITS);
		}
	}
	while (has_grown) {
		has_grown = false;
		vector_each(routine, &program->routines)
			vector_each(callee, &(*routine)->callees)
				has_grown |= inherit(&sets, *routine, *callee);
	}
	return sets;
}

bool has_use(const struct use_sets *sets, const struct routine *routine,
	     const struct variable *global)
{
	const uint64_t *bits = sets->bits[routine->index];

	return bits && ((bits[global->index / WORD_BITS] >> (global->index % WORD_BITS)) & 1);
}

variable_list used_globals(const struct use_sets *sets, const struct routine *routine)
{
	const uint64_t *bits = sets->bits[routine->index];
	variable_list globals = { 0 };

	for (size_t i = 0; bits && i < sets->words; i++)
		for (uint64_t left = bits[i]; left; left &= left - 1)
			vector_push(&globals,
				    sets->program->globals
					    .items[i * WORD_BITS + __builtin_ctzll(left)]);
	return globals;
}
