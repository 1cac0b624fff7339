// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of PHP's frames. A site's code is a zend_function, and its position the current
 * opline, or 0 for a function in C.
 */
#include "calls.h"
#include "formats/interpreters/php.h"

enum {
	FRAME_PREVIOUS,
	FRAME_OPLINE,
	FRAME_FUNCTION,
	FRAME_FLAGS,
	FRAME_FIELDS
};
static const sp_u16 frame_offsets[FRAME_FIELDS] = { 48, 0, 24, 40 };
#define FRAME_OBJECT 32
#define CALLED_FROM_C 0x20000 /* ZEND_CALL_TOP */
#define IS_GENERATOR 0x1000000

enum {
	INTERNAL_FUNCTION = 1,
	USER_FUNCTION,
	EVAL_CODE = 4
};
#define FUNCTION_NAME 8
#define FUNCTION_CLASS 16
#define CLASS_NAME 8
#define OPLINE_SIZE 32
#define OPLINE_LINE 24
#define STRING_TYPE 4
#define STRING_TEXT 24
#define TYPE_STRING 6

#define ARM64_FRAME_REGISTER 27
#define MAX_DELEGATORS (SP_INTERP_SCRATCH_SIZE / sizeof(sp_u64))

/* GCC's builds keep the frame that the loop runs in one register, and its opline in the next. */
static sp_u32 frame_register(const struct sp_interp_walk *walk)
{
	return walk->machine == SP_UNWIND_X86_64 ? SP_X86_64_R14 : ARM64_FRAME_REGISTER;
}

static bool is_running(struct sp_interp_walk *walk, sp_u32 level, sp_u64 frame)
{
	sp_u64 value;

	return sp_interp_register(walk, level, frame_register(walk), &value) && value == frame;
}

/*
 * The opline is saved only before what may call or fail. The JIT's code does not keep even the
 * register up to date.
 */
static sp_u64 current_opline(struct sp_interp_walk *walk, sp_u64 frame, sp_u64 saved)
{
	const sp_u32 level = sp_interp_next_loop(walk, 0);
	sp_u64 value;

	if (level == walk->native.depth)
		return 0;
	for (sp_u32 inner = 0; inner < level; inner++)
		if (!walk->native.frames[inner].object)
			return 0;
	if (is_running(walk, level, frame) &&
	    sp_interp_register(walk, level, frame_register(walk) + 1, &value))
		return value;
	return saved;
}

/* False if it is a function in C. */
static bool add_frame(struct sp_interp_walk *walk, sp_u64 frame, sp_u64 fields[FRAME_FIELDS],
		      bool is_innermost)
{
	const bool is_internal =
		sp_interp_integer(walk, fields[FRAME_FUNCTION], 1) == INTERNAL_FUNCTION;

	if (is_innermost && !is_internal)
		fields[FRAME_OPLINE] = current_opline(walk, frame, fields[FRAME_OPLINE]);
	sp_interp_add(walk, &(struct sp_interp_site){
				    .code = fields[FRAME_FUNCTION],
				    .position = is_internal ? 0 : fields[FRAME_OPLINE] });
	return !is_internal;
}

/*
 * One placeholder stands for all the generators that wait in `yield from`. They are linked from the
 * outermost to the one that is running, which has been added.
 */
static void add_delegators(struct sp_interp_walk *walk, sp_u64 placeholder)
{
	const struct sp_php_layout *layout = walk->layout;
	sp_u64 generator = sp_interp_word(walk, placeholder + FRAME_OBJECT), parent;
	sp_u64 fields[FRAME_FIELDS];
	sp_u32 count = 0;

	if (generator + layout->generator_placeholder != placeholder)
		return;
	for (; (parent = sp_interp_word(walk, generator + layout->generator_parent));
	     generator = parent)
		walk->scratch[count++ % MAX_DELEGATORS] =
			sp_interp_word(walk, generator + layout->generator_frame);
	for (sp_u32 i = 1; i <= count && i <= MAX_DELEGATORS; i++) {
		const sp_u64 frame = walk->scratch[(count - i) % MAX_DELEGATORS];

		if (!frame)
			continue;
		sp_interp_fields(walk, frame, frame_offsets, FRAME_FIELDS, fields);
		add_frame(walk, frame, fields, false);
	}
	if (count > MAX_DELEGATORS)
		sp_interp_add_missing(walk, SP_MISSING_TOO_LARGE);
}

/* The variable is the whole process's, and an extension may have started other threads. */
static bool may_run_scripts(struct sp_interp_walk *walk)
{
	const struct sp_native_stack *native = &walk->native;

	if (native->is_complete)
		return sp_interp_next_loop(walk, 0) < native->depth;
	for (sp_u32 level = 0; level < native->depth; level++)
		if (!native->frames[level].object ||
		    native->frames[level].object == walk->instance->object)
			return true;
	return false;
}

/* Returns the innermost frame that is not a function in C, or 0. */
static sp_u64 add_frames(struct sp_interp_walk *walk, struct sp_interp_calls *calls, sp_u64 top)
{
	sp_u64 fields[FRAME_FIELDS], innermost = 0;

	for (sp_u64 frame = top; frame && !sp_interp_failed(walk); frame = fields[FRAME_PREVIOUS]) {
		sp_interp_fields(walk, frame, frame_offsets, FRAME_FIELDS, fields);
		if (!fields[FRAME_FUNCTION]) {
			add_delegators(walk, frame);
		} else if (add_frame(walk, frame, fields, frame == top)) {
			innermost = innermost ?: frame;
			if (fields[FRAME_FLAGS] & CALLED_FROM_C)
				sp_interp_end_call(walk, calls);
			/* A generator is linked to its caller only after it has become current. */
			sp_interp_check(walk, fields[FRAME_PREVIOUS] ||
						      !(fields[FRAME_FLAGS] & IS_GENERATOR));
		}
	}
	return innermost;
}

static void walk_php(struct sp_interp_walk *walk)
{
	const struct sp_php_layout *layout = walk->layout;
	const sp_u32 level = sp_interp_next_loop(walk, 0);
	struct sp_interp_calls calls = { 0 };
	sp_u64 top, innermost;

	if (!may_run_scripts(walk))
		return;
	top = sp_interp_word(walk,
			     sp_interp_symbol(walk, &layout->globals) + layout->current_frame);
	innermost = add_frames(walk, &calls, top);
	if (sp_interp_end_calls(walk, &calls))
		return;
	/* A frame is unlinked before its variables are freed, so a destructor lies inside that gap.
	 */
	calls.is_first_sure =
		!sp_interp_is_interrupted(walk, level) && is_running(walk, level, innermost);
	add_frames(walk, &calls, top);
	sp_interp_end_calls(walk, &calls);
}

/* The name of an anonymous class goes on after a NUL, and PHP too shows it only up to there. */
static void put_string(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 string)
{
	if (sp_interp_check(walk, (sp_interp_peek_integer(walk, string + STRING_TYPE, 1) & 0xf) ==
					  TYPE_STRING))
		sp_interp_copy_string(walk, text, string + STRING_TEXT);
}

/* While an exception is being handled, the opline is not the function's. */
static sp_u32 line_at(struct sp_interp_walk *walk, sp_u64 function, sp_u64 opline)
{
	const struct sp_php_layout *layout = walk->layout;
	const sp_u64 offset = opline - sp_interp_word(walk, function + layout->opcodes);

	if (offset % OPLINE_SIZE ||
	    offset / OPLINE_SIZE >= sp_interp_integer(walk, function + layout->opcode_count, 4))
		return 0;
	return sp_interp_integer(walk, opline + OPLINE_LINE, 4);
}

static bool describe_php(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const struct sp_php_layout *layout = walk->layout;
	const sp_u8 type = sp_interp_integer(walk, site->code, 1);
	const sp_u64 name = sp_interp_word(walk, site->code + FUNCTION_NAME);
	const sp_u64 class = name ? sp_interp_word(walk, site->code + FUNCTION_CLASS) : 0;
	sp_u64 file;

	sp_interp_check(walk,
			type == INTERNAL_FUNCTION || type == USER_FUNCTION || type == EVAL_CODE);
	if (class) {
		put_string(walk, &walk->function, sp_interp_word(walk, class + CLASS_NAME));
		sp_interp_put(&walk->function, "::");
	}
	if (name)
		put_string(walk, &walk->function, name);
	/* The bottom of a fiber has no name. */
	if (type == INTERNAL_FUNCTION)
		return name;
	if (!name)
		sp_interp_put(&walk->function, "{main}");
	walk->line = line_at(walk, site->code, site->position);
	file = sp_interp_word(walk, site->code + layout->file);
	sp_interp_share_rest(walk);
	if (file)
		put_string(walk, &walk->file, file);
	return true;
}

const struct sp_interp_walker sp_php_walker = {
	.layout_size = sizeof(struct sp_php_layout),
	.walk = walk_php,
	.describe = describe_php,
};
