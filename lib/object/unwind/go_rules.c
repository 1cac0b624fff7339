// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules for Go code. Its runtime's table is used rather than its .debug_frame, since it survives
 * stripping and also tells which functions switch stacks.
 */
#include "lib/object/unwind/compiler.h"

#include <string.h>

#include "lib/object/go.h"

#define LARGEST_FRAME (1 << 30)

static bool is_named(const struct go_function *function, const char *name)
{
	return !strcmp(function->name, name);
}

/* With a link register, it is saved at the bottom of the frame, and arm64's fp just below that. */
static struct frame_layout layout_of(const struct compiler *compiler, int size)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct frame_layout layout = { .base = architecture->sp, .size = size };
	int *return_place = &layout.places[architecture->pc], word_size = architecture->word_size;

	if (!architecture->link)
		layout.size += word_size;
	*return_place = architecture->link ? -size : -word_size;
	if (size && word_size == 8)
		layout.places[architecture->fp] = *return_place - word_size;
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
	layout.places[architecture->fp] = 0;
	if (pushed && size) {
		layout.places[architecture->pc] -= pushed;
		layout.places[architecture->link] = -pushed;
	}
	layout.size += pushed;
	return rule_of_layout(compiler, layout);
}

static uint32_t choose_rule(struct compiler *compiler, const struct go_function *function, int size)
{
	if (size < 0 || size > LARGEST_FRAME)
		return rule_of_kind(compiler, SP_RULE_UNUSABLE);
	if (is_named(function, "runtime.asyncPreempt") || is_named(function, "runtime.sigpanic0") ||
	    (compiler->architecture->link && is_named(function, "runtime.sigpanic")))
		return rule_of_interruption(compiler, size);
	/* These two leave their goroutine for good and start the scheduler's stack afresh. */
	if (is_named(function, "runtime.mcall") || is_named(function, "runtime.morestack"))
		return rule_of_kind(compiler, SP_RULE_ROOT);
	if (function->is_root && !is_named(function, "runtime.sigtramp"))
		return rule_of_kind(compiler, SP_RULE_ROOT);
	/* A program's entry point, which jumps on; a library's is called. */
	if (!strncmp(function->name, "_rt0_", strlen("_rt0_")) && !strstr(function->name, "_lib"))
		return rule_of_kind(compiler, SP_RULE_ROOT);
	if (function->switches_stacks)
		return rule_of_kind(compiler, SP_RULE_STACK_SWITCH);
	return rule_of_layout(compiler, layout_of(compiler, size));
}

static void add_function(struct compiler *compiler, row_list *rows, struct go_function *function)
{
	size_t available;
	const uint8_t *code = object_bytes_at(compiler->object, function->start, &available);
	uint64_t start = function->start, end = start;
	int frame_size = -1;

	/* The signal trampoline is recognised later, by its code. */
	if (!code || function->end - start > available ||
	    !strncmp(function->name, "runtime.sigreturn", strlen("runtime.sigreturn")))
		return;

	uint64_t to_offset = (code - compiler->object->image) - start;

	if (rows->count && start + to_offset < rows->items[rows->count - 1].end)
		return;
	while (go_next_frame_size(function, &end, &frame_size) && end <= function->end) {
		rows_add(rows, start + to_offset, end + to_offset,
			 choose_rule(compiler, function, frame_size));
		start = end;
	}
}

row_list rows_from_go(struct compiler *compiler)
{
	struct go_table table = go_table_open(compiler->object);
	struct go_function function;
	row_list rows = { 0 };

	for (size_t i = 0; i < table.count; i++)
		if (go_function(&table, i, &function))
			add_function(compiler, &rows, &function);
	return rows;
}
