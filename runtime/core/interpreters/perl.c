// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of Perl's frames. In a build with threads each has its own interpreter, which the loop
 * keeps in a register. A context records a sub, an eval or a block, and the statement (COP) that
 * entered it.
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
	CONTEXT_SCOPES, /* how many were open */
	CONTEXT_RETURN,
	CONTEXT_CV,
	CONTEXT_FIELDS
};

static const sp_u16 interpreter_offsets[INTERPRETER_FIELDS] = { 0, 8, 16 };
static const sp_u16 info_offsets[INFO_FIELDS] = { 0, 8, 16, 32 };

#define TYPE_MASK 0xf
enum {
	TYPE_SORT_BLOCK,
	TYPE_SUB = 9,
	TYPE_FORMAT,
	TYPE_EVAL,
	TYPE_DEFER = 13
};
#define IS_REGEX_BLOCK 0x40 /* a sub that stands for (?{ }) */
#define IS_FAKE_SUB 0x80    /* the block is part of the sub that matches */
#define IS_STRING_EVAL 0x20
#define EVAL_CV_FROM_END 16 /* of a context */
#define CV_ROOT 48
#define CV_DEPTH 96

/* docatch(), and the op's function unless that has made a tail call. */
#define MAX_CATCHING_FRAMES 2

/* Where the thread is. */
struct position {
	sp_u64 op, cop, stack_info;
};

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

static sp_u64 address_of(const struct sp_interp_walk *walk, const struct contexts *contexts)
{
	const struct sp_perl_layout *layout = walk->layout;

	return contexts->info[INFO_CONTEXTS] + (sp_u64)contexts->left * layout->context_size;
}

/* False after the last. */
static bool next_context(struct sp_interp_walk *walk, struct contexts *contexts)
{
	const struct sp_perl_layout *layout = walk->layout;
	const sp_u16 context_offsets[CONTEXT_FIELDS] = { 0, 16, 40, 48, layout->context_cv };

	while (contexts->left <= 0) {
		if (!contexts->info[INFO_PREVIOUS])
			return false;
		enter_stack(walk, contexts, contexts->info[INFO_PREVIOUS]);
	}
	contexts->left--;
	sp_interp_fields(walk, address_of(walk, contexts), context_offsets, CONTEXT_FIELDS,
			 contexts->fields);
	return !sp_interp_failed(walk);
}

static bool is_sub(const struct contexts *contexts)
{
	return type_of(contexts) == TYPE_SUB && !(contexts->fields[CONTEXT_TYPE] & IS_FAKE_SUB);
}

/* Whether caller() would report it. */
static bool is_call(const struct sp_interp_walk *walk, const struct contexts *contexts)
{
	const struct sp_perl_layout *layout = walk->layout;

	return is_sub(contexts) || type_of(contexts) == TYPE_FORMAT ||
	       (type_of(contexts) == TYPE_EVAL &&
		!(contexts->fields[CONTEXT_TYPE] & layout->try_flag));
}

/* These blocks have no op that leaves them, so each is run by its own call of the loop. */
static bool is_bare_block(const struct contexts *contexts)
{
	return type_of(contexts) == TYPE_SORT_BLOCK || type_of(contexts) == TYPE_DEFER ||
	       (type_of(contexts) == TYPE_SUB && contexts->fields[CONTEXT_TYPE] & IS_REGEX_BLOCK);
}

/* Whether a bare block made this call itself. C code in between would have opened a scope. */
static bool is_called_by_bare_block(struct sp_interp_walk *walk, struct contexts contexts)
{
	const sp_u32 scopes = contexts.fields[CONTEXT_SCOPES];

	return contexts.left && next_context(walk, &contexts) && is_bare_block(&contexts) &&
	       scopes - (sp_u32)contexts.fields[CONTEXT_SCOPES] ==
		       (type_of(&contexts) == TYPE_DEFER);
}

static bool is_called_by(const struct sp_interp_walk *walk, sp_u32 level, enum sp_perl_entry entry)
{
	const struct sp_perl_layout *layout = walk->layout;

	return level + 1 < walk->native.depth && walk->native.addresses[level + 1] -
								 walk->instance->bias -
								 layout->entries[entry].start <
							 layout->entries[entry].size;
}

static bool is_callback(const struct sp_interp_walk *walk, sp_u32 level)
{
	return is_called_by(walk, level, SP_PERL_CALL_SV) ||
	       is_called_by(walk, level, SP_PERL_EVAL_SV) ||
	       is_called_by(walk, level, SP_PERL_AMAGIC_CALL);
}

/* Older releases compile it before they call the loop. Its CV has a depth once that is done. */
static bool is_running_eval(struct sp_interp_walk *walk, const struct contexts *contexts)
{
	const struct sp_perl_layout *layout = walk->layout;
	sp_u64 cv;

	if (type_of(contexts) != TYPE_EVAL || !(contexts->fields[CONTEXT_TYPE] & IS_STRING_EVAL))
		return false;
	if (is_called_by(walk, sp_interp_next_loop(walk, walk->next_level), SP_PERL_EVAL_SV))
		return true;
	cv = sp_interp_word(walk,
			    address_of(walk, contexts) + layout->context_size - EVAL_CV_FROM_END);
	return cv && sp_interp_integer(walk, sp_interp_word(walk, cv) + CV_DEPTH, 4);
}

/* With nowhere to return to, a sub or an eval was called from C, or by a bare block's last op. */
static bool starts_loop(struct sp_interp_walk *walk, const struct contexts *contexts)
{
	return is_bare_block(contexts) ||
	       (!contexts->fields[CONTEXT_RETURN] &&
		(type_of(contexts) == TYPE_SUB || is_running_eval(walk, contexts)) &&
		!is_called_by_bare_block(walk, *contexts));
}

/*
 * In a sub that C has called, an eval has nothing to catch exceptions with. So it calls docatch(),
 * whose own loop runs the rest of that sub. No context records this, and the function has no
 * symbol, but all the others that call the loop are entries, in another object, or further from an
 * op.
 */
static bool is_catching_loop(struct sp_interp_walk *walk, sp_u32 level)
{
	const sp_u32 next = sp_interp_next_loop(walk, level + 1);

	return next < walk->native.depth && next - level - 1 <= MAX_CATCHING_FRAMES &&
	       walk->native.frames[level + 1].object == walk->instance->object &&
	       !is_callback(walk, level);
}

/* It is not running during BEGIN and END blocks, in other threads, or in most embedding programs.
 */
static bool has_main_loop(struct sp_interp_walk *walk)
{
	sp_u32 level = sp_interp_next_loop(walk, 0), next;

	while ((next = sp_interp_next_loop(walk, level + 1)) < walk->native.depth)
		level = next;
	return !is_callback(walk, level);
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
static bool search_position(struct sp_interp_walk *walk, sp_u32 loop, struct position *position)
{
	sp_u64 fields[INTERPRETER_FIELDS];

	for (sp_u32 level = loop; level < loop + 2; level++) {
		const sp_u32 count = sp_interp_saved_pointers(walk, level, walk->scratch);

		for (sp_u32 i = 0; i < count; i++) {
			if (!is_interpreter(walk, walk->scratch[i], fields))
				continue;
			*position = (struct position){
				sp_interp_word(walk, walk->scratch[i] + INTERPRETER_OP),
				fields[CURRENT_COP], fields[CURRENT_STACK_INFO]
			};
			return true;
		}
	}
	return false;
}

static bool find_position(struct sp_interp_walk *walk, struct position *position)
{
	const struct sp_perl_layout *layout = walk->layout;
	const sp_u32 loop = sp_interp_next_loop(walk, 0);

	if (loop == walk->native.depth)
		return false;
	if (sp_perl_has_threads(layout))
		return search_position(walk, loop, position);
	position->op = sp_interp_word(walk, sp_interp_symbol(walk, &layout->op));
	position->cop = sp_interp_word(walk, sp_interp_symbol(walk, &layout->cop));
	position->stack_info = sp_interp_word(walk, sp_interp_symbol(walk, &layout->stack_info));
	return true;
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
	while (next_context(walk, &contexts))
		if (is_sub(&contexts))
			return !sp_interp_guessed(
				walk,
				root_of(walk, cv) == root_of(walk, contexts.fields[CONTEXT_CV]));
	return true;
}

static void add_frames(struct sp_interp_walk *walk, struct sp_interp_calls *calls,
		       const struct position *position)
{
	struct sp_interp_site site = { 0, position->cop, position->op | SP_PERL_IS_RUNNING };
	struct contexts contexts;
	bool is_first = true;

	enter_stack(walk, &contexts, position->stack_info);
	while (next_context(walk, &contexts)) {
		if (is_call(walk, &contexts)) {
			const bool is_stale =
				is_first && is_between_subs(walk, contexts, site.position);

			is_first = false;
			if (is_stale)
				continue;
			site.code = type_of(&contexts) == TYPE_EVAL ? SP_PERL_EVAL
								    : contexts.fields[CONTEXT_CV];
			/* A sub that is returning has let go of its CV. */
			if (site.code)
				sp_interp_add(walk, &site);
			site.position = contexts.fields[CONTEXT_OLD_COP];
			site.extra = contexts.fields[CONTEXT_RETURN];
		}
		if (starts_loop(walk, &contexts))
			sp_interp_end_call(walk, calls);
	}
	site.code = SP_PERL_MAIN;
	sp_interp_add(walk, &site);
	if (has_main_loop(walk))
		sp_interp_end_call(walk, calls);
}

static void walk_perl(struct sp_interp_walk *walk)
{
	struct sp_interp_calls calls = { .is_continuation = is_catching_loop };
	struct position position;

	if (!find_position(walk, &position))
		return;
	do
		add_frames(walk, &calls, &position);
	while (!sp_interp_end_calls(walk, &calls));
}

const struct sp_interp_walker sp_perl_walker = {
	.layout_size = sizeof(struct sp_perl_layout),
	.walk = walk_perl,
	.describe = sp_perl_describe,
};
