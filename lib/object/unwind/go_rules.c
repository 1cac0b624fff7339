// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules for Go code. Its runtime's table is used rather than its .debug_frame, since it survives
 * stripping and also tells which functions switch stacks.
 */
#include "lib/object/unwind/compiler.h"

#include <string.h>

#include "lib/object/go.h"

#define MAX_FRAME_SIZE (1 << 30)

static bool is_named(const struct go_function *function, const char *name)
{
	return !strcmp(function->name, name);
}

/* With a link register, it is saved at the bottom of the frame, and arm64's fp just below that. */
static struct frame_layout layout_of(const struct compiler *compiler, int size)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct frame_layout layout = { .base = architecture->sp, .size = size };
	int *return_offset = &layout.saved_at[architecture->pc],
	    word_size = architecture->word_size;

	if (!architecture->link)
		layout.size += word_size;
	*return_offset = architecture->link ? -size : -word_size;
	if (size && word_size == 8)
		layout.saved_at[architecture->fp] = *return_offset - word_size;
	return layout;
}

/*
 * The runtime interrupts a goroutine by making it look as if it had called a function. For that it
 * first pushes the link register, if there is one.
 */
static uint32_t rule_of_interruption(struct compiler *compiler, int size)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct frame_layout layout = layout_of(compiler, size);
	int pushed = compiler->descriptor->go_interruption_push;

	layout.is_signal = true;
	layout.saved_at[architecture->fp] = 0;
	if (pushed && size) {
		layout.saved_at[architecture->pc] -= pushed;
		layout.saved_at[architecture->link] = -pushed;
	}
	layout.size += pushed;
	return rule_of_layout(compiler, layout);
}

static uint32_t choose_rule(void *context, const struct go_function *function, int size)
{
	struct compiler *compiler = context;

	if (is_named(function, "runtime.asyncPreempt") || is_named(function, "runtime.sigpanic0") ||
	    (compiler->architecture->link && is_named(function, "runtime.sigpanic")))
		return rule_of_interruption(compiler, size);
	/*
	 * These two start the system stack afresh, and only x86-64 has rules that lead back to the
	 * goroutine. mcall() enters the scheduler, but morestack() works on the goroutine's behalf.
	 */
	if (is_named(function, "runtime.mcall"))
		return rule_of_kind(compiler, SP_RULE_OUTERMOST);
	if (is_named(function, "runtime.morestack"))
		return rule_of_kind(compiler, SP_RULE_NONE);
	if (function->is_outermost && !is_named(function, "runtime.sigtramp"))
		return rule_of_kind(compiler, SP_RULE_OUTERMOST);
	/* A program's entry point, which jumps on; a library's is called. */
	if (!strncmp(function->name, "_rt0_", strlen("_rt0_")) && !strstr(function->name, "_lib"))
		return rule_of_kind(compiler, SP_RULE_OUTERMOST);
	if (function->switches_stacks)
		return rule_of_kind(compiler, SP_RULE_STACK_SWITCH);
	return rule_of_layout(compiler, layout_of(compiler, size));
}

void add_go_rows(struct compiler *compiler, row_list *rows, struct go_function function,
		 go_rule_chooser *choose, void *context)
{
	size_t available;
	const uint8_t *code = object_bytes_at(compiler->object, function.start, &available);
	uint64_t start = function.start, end = start;
	int size = -1;

	if (!code || function.end - start > available)
		return;

	uint64_t to_offset = (code - compiler->object->image) - start;

	if (rows->count && start + to_offset < rows->items[rows->count - 1].end)
		return;
	while (go_next_frame_size(&function, &end, &size) && end <= function.end) {
		rows_add(rows, start + to_offset, end + to_offset,
			 size < 0 || size > MAX_FRAME_SIZE
				 ? rule_of_kind(compiler, SP_RULE_UNUSABLE)
				 : choose(context, &function, size));
		start = end;
	}
}

/*
 * The signal trampoline is recognised by its code. Frame sizes do not describe a function that
 * writes the sp, so its rules are derived from its instructions where that is possible.
 */
static bool is_left_to_analysis(const struct compiler *compiler, const struct go_function *function)
{
	if (!strncmp(function->name, "runtime.sigreturn", strlen("runtime.sigreturn")))
		return true;
	return compiler->descriptor->derives_all_paths && function->switches_stacks &&
	       !function->is_outermost && !is_named(function, "runtime.mcall");
}

row_list rows_from_go(struct compiler *compiler)
{
	struct go_table table = go_table_open(compiler->object);
	struct go_function function;
	row_list rows = { 0 };

	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function) && !is_left_to_analysis(compiler, &function))
			add_go_rows(compiler, &rows, function, choose_rule, compiler);
	return rows;
}
