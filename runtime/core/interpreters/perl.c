// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of Perl's frames. Each thread has its own interpreter, which the loop keeps in a
 * register. A context records a sub or an eval, and the statement (COP) that entered it.
 */
#include "perl.h"

#define INTERPRETER_OP 8
enum {
	CURRENT_COP,
	CURRENT_STACK,
	CURRENT_STACK_INFO,
	INTERPRETER_FIELDS
};
enum {
	INFO_STACK,
	INFO_CONTEXTS,
	INFO_PREVIOUS,
	INFO_TOP,
	INFO_FIELDS
};
enum {
	CONTEXT_TYPE,
	CONTEXT_OLD_COP,
	CONTEXT_RETURN,
	CONTEXT_CV,
	CONTEXT_FIELDS
};

static const sp_u16 interpreter_offsets[INTERPRETER_FIELDS] = { 0, 8, 16 };
static const sp_u16 info_offsets[INFO_FIELDS] = { 0, 8, 16, 32 };

#define TYPE_MASK 0xf
enum {
	TYPE_SUB = 9,
	TYPE_FORMAT,
	TYPE_EVAL
};
#define IS_REGEX_BLOCK 0x80 /* a sub that stands for (?{ }) */
#define IS_STRING_EVAL 0x20
#define CV_ROOT 48

/* Goes down the contexts of a thread. Callbacks such as sort blocks start a new stack of them. */
struct contexts {
	sp_u64 info[INFO_FIELDS];
	sp_u64 fields[CONTEXT_FIELDS];
	int left; /* in this stack */
};

static void enter_stack(struct sp_interp_walk *walk, struct contexts *contexts, sp_u64 info)
{
	sp_interp_fields(walk, info, info_offsets, INFO_FIELDS, contexts->info);
	contexts->left = (sp_u32)contexts->info[INFO_TOP] + 1;
}

static sp_u32 type_of(const struct contexts *contexts)
{
	return contexts->fields[CONTEXT_TYPE] & TYPE_MASK;
}

/* Moves to the next context that caller() would report. False after the last. */
static bool next_call(struct sp_interp_walk *walk, struct contexts *contexts)
{
	const struct sp_perl_layout *layout = walk->layout;
	const sp_u16 context_offsets[CONTEXT_FIELDS] = { 0, 16, 48, layout->context_cv };
	sp_u64 *fields = contexts->fields;

	while (!sp_interp_failed(walk)) {
		if (contexts->left <= 0) {
			if (!contexts->info[INFO_PREVIOUS])
				return false;
			enter_stack(walk, contexts, contexts->info[INFO_PREVIOUS]);
			continue;
		}
		sp_interp_fields(walk,
				 contexts->info[INFO_CONTEXTS] +
					 (sp_u64)--contexts->left * layout->context_size,
				 context_offsets, CONTEXT_FIELDS, fields);
		if ((type_of(contexts) == TYPE_SUB && !(fields[CONTEXT_TYPE] & IS_REGEX_BLOCK)) ||
		    (type_of(contexts) == TYPE_EVAL &&
		     !(fields[CONTEXT_TYPE] & layout->try_flag)) ||
		    type_of(contexts) == TYPE_FORMAT)
			return true;
	}
	return false;
}

static bool is_interpreter(struct sp_interp_walk *walk, sp_u64 address,
			   sp_u64 fields[INTERPRETER_FIELDS])
{
	const struct sp_perl_layout *layout = walk->layout;

	sp_interp_fields(walk, address + layout->current_cop, interpreter_offsets,
			 INTERPRETER_FIELDS, fields);
	return sp_interp_guessed(walk,
				 sp_interp_may_be_pointer(fields[CURRENT_COP]) &&
					 sp_interp_may_be_pointer(fields[CURRENT_STACK]) &&
					 sp_interp_may_be_pointer(fields[CURRENT_STACK_INFO]) &&
					 sp_interp_word(walk, fields[CURRENT_STACK_INFO]) ==
						 fields[CURRENT_STACK]);
}

/* In the loop's prologue, only its caller has the interpreter in a callee-saved register. */
static sp_u64 find_interpreter(struct sp_interp_walk *walk, sp_u32 loop,
			       sp_u64 fields[INTERPRETER_FIELDS])
{
	for (sp_u32 level = loop; level < loop + 2; level++) {
		const sp_u32 count = sp_interp_saved_pointers(walk, level, walk->scratch);

		for (sp_u32 i = 0; i < count; i++)
			if (is_interpreter(walk, walk->scratch[i], fields))
				return walk->scratch[i];
	}
	return 0;
}

static sp_u64 root_of(struct sp_interp_walk *walk, sp_u64 cv)
{
	return sp_interp_word(walk, sp_interp_word(walk, cv) + CV_ROOT);
}

/*
 * Until a sub reaches its first statement, and again while it returns, the current statement is its
 * caller's and its context may be stale. Only in recursion can a running sub share that statement.
 */
static bool is_between_subs(struct sp_interp_walk *walk, struct contexts contexts, sp_u64 cop)
{
	const sp_u64 cv = contexts.fields[CONTEXT_CV];

	if (type_of(&contexts) != TYPE_SUB || contexts.fields[CONTEXT_OLD_COP] != cop)
		return false;
	while (next_call(walk, &contexts))
		if (type_of(&contexts) == TYPE_SUB)
			return !sp_interp_guessed(
				walk,
				root_of(walk, cv) == root_of(walk, contexts.fields[CONTEXT_CV]));
	return true;
}

static void walk_perl(struct sp_interp_walk *walk)
{
	const sp_u32 loop = sp_interp_next_loop(walk, 0);
	sp_u64 fields[INTERPRETER_FIELDS];
	const sp_u64 interpreter =
		loop < walk->native.depth ? find_interpreter(walk, loop, fields) : 0;
	struct sp_interp_site site;
	struct contexts contexts;

	if (!interpreter)
		return;
	site.position = fields[CURRENT_COP];
	site.extra = sp_interp_word(walk, interpreter + INTERPRETER_OP) | SP_PERL_IS_RUNNING;
	enter_stack(walk, &contexts, fields[CURRENT_STACK_INFO]);
	for (bool is_first = true; next_call(walk, &contexts); is_first = false) {
		const bool is_eval = type_of(&contexts) == TYPE_EVAL;

		if (is_first && is_between_subs(walk, contexts, site.position))
			continue;
		site.code = is_eval ? SP_PERL_EVAL : contexts.fields[CONTEXT_CV];
		/* A sub that is returning has let go of its CV. */
		if (site.code)
			sp_interp_add(walk, &site);
		site.position = contexts.fields[CONTEXT_OLD_COP];
		site.extra = contexts.fields[CONTEXT_RETURN];
		/* With nowhere to return to, it was called from C. */
		if ((!is_eval || contexts.fields[CONTEXT_TYPE] & IS_STRING_EVAL) && !site.extra &&
		    !sp_interp_failed(walk))
			sp_interp_end_call(walk);
	}
	site.code = SP_PERL_MAIN;
	sp_interp_add(walk, &site);
	sp_interp_end_calls(walk);
}

const struct sp_interp_walker sp_perl_walker = {
	.layout_size = sizeof(struct sp_perl_layout),
	.walk = walk_perl,
	.describe = sp_perl_describe,
};
