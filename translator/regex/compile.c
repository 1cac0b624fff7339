// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a regular expression's tree into the matcher's steps, and those into C. */
#include "translator/regex/tree.h"

#include <ctype.h>

/* Repeating what is empty adds no steps, so the work is bounded apart from the program's size. */
#define VISITS_MAX (64 * SP_REGEX_STEPS_MAX)

struct regex_compiler {
	VECTOR(struct sp_regex_step) steps;
	int visits;
};

static bool is_too_large(const struct regex_compiler *compiler)
{
	return compiler->steps.count > SP_REGEX_STEPS_MAX || compiler->visits > VISITS_MAX;
}

static size_t add_step(struct regex_compiler *compiler, enum sp_regex_operation operation,
		       size_t operand)
{
	vector_push(&compiler->steps, (struct sp_regex_step){ operation, operand });
	return compiler->steps.count - 1;
}

/* Steps whose target is not known yet form a list through their operands: 1 + the previous. */
static void add_pending(struct regex_compiler *compiler, enum sp_regex_operation operation,
			size_t *pending)
{
	if (!is_too_large(compiler))
		*pending = add_step(compiler, operation, *pending) + 1;
}

static void land_here(struct regex_compiler *compiler, size_t pending)
{
	while (pending) {
		struct sp_regex_step *step = &compiler->steps.items[pending - 1];

		pending = step->operand;
		step->operand = compiler->steps.count;
	}
}

static void compile_node(struct regex_compiler *compiler, const struct regex_node *node);

static void compile_choice(struct regex_compiler *compiler, const struct regex_node *option)
{
	size_t to_end = 0;

	for (; option->sibling; option = option->sibling) {
		size_t to_next = 0;

		add_pending(compiler, SP_REGEX_FORK, &to_next);
		compile_node(compiler, option);
		add_pending(compiler, SP_REGEX_JUMP, &to_end);
		land_here(compiler, to_next);
	}
	compile_node(compiler, option);
	land_here(compiler, to_end);
}

static void compile_repetition(struct regex_compiler *compiler, const struct regex_node *node)
{
	size_t to_end = 0, last_copy = compiler->steps.count;
	bool is_unbounded = node->most == REGEX_UNBOUNDED;
	int copies = !is_unbounded ? node->most : node->least ? node->least : 1;

	for (int i = 0; i < copies && !is_too_large(compiler); i++) {
		if (i >= node->least)
			add_pending(compiler, SP_REGEX_FORK, &to_end);
		last_copy = compiler->steps.count;
		compile_node(compiler, node->child);
	}
	if (is_unbounded) {
		add_pending(compiler, SP_REGEX_FORK, &to_end);
		add_step(compiler, SP_REGEX_JUMP, last_copy);
	}
	land_here(compiler, to_end);
}

static void compile_node(struct regex_compiler *compiler, const struct regex_node *node)
{
	compiler->visits++;
	if (is_too_large(compiler))
		return;
	switch (node->kind) {
	case REGEX_STEP:
		vector_push(&compiler->steps, node->step);
		break;
	case REGEX_SEQUENCE:
		for (node = node->child; node; node = node->sibling)
			compile_node(compiler, node);
		break;
	case REGEX_CHOICE:
		compile_choice(compiler, node->child);
		break;
	case REGEX_GROUP:
		add_step(compiler, SP_REGEX_OPEN, node->group);
		compile_node(compiler, node->child);
		add_step(compiler, SP_REGEX_CLOSE, node->group);
		break;
	case REGEX_REPETITION:
		compile_repetition(compiler, node);
		break;
	}
}

struct error *regex_compile(const char *pattern, struct sp_regex *regex)
{
	struct regex_compiler compiler = { 0 };
	struct regex_tree tree;
	struct error *error = regex_parse(pattern, &tree);

	if (error)
		return error;
	compile_node(&compiler, tree.root);
	add_step(&compiler, SP_REGEX_ACCEPT, 0);
	if (is_too_large(&compiler))
		return error_advise(error_new("the regular expression is too large: it needs more "
					      "than %d steps",
					      SP_REGEX_STEPS_MAX),
				    "use smaller counts, or match the parts one after another");
	*regex = (struct sp_regex){
		.steps = compiler.steps.items,
		.sets = tree.sets.items,
		.step_count = compiler.steps.count,
		.group_count = tree.group_count,
	};
	return NULL;
}

static void emit_step(struct buffer *out, struct sp_regex_step step)
{
	static const char *const names[] = {
		[SP_REGEX_BYTE] = "BYTE",     [SP_REGEX_ANY] = "ANY",	[SP_REGEX_SET] = "SET",
		[SP_REGEX_START] = "START",   [SP_REGEX_END] = "END",	[SP_REGEX_OPEN] = "OPEN",
		[SP_REGEX_CLOSE] = "CLOSE",   [SP_REGEX_JUMP] = "JUMP", [SP_REGEX_FORK] = "FORK",
		[SP_REGEX_ACCEPT] = "ACCEPT",
	};
	bool is_legible =
		step.operation == SP_REGEX_BYTE && isascii(step.operand) && isalnum(step.operand);

	buffer_printf(out, is_legible ? "\t{ SP_REGEX_%s, '%c' },\n" : "\t{ SP_REGEX_%s, %d },\n",
		      names[step.operation], step.operand);
}

void regex_emit(struct buffer *out, const char *name, const struct sp_regex *regex)
{
	int set_count = 0;

	buffer_printf(out, "static const struct sp_regex_step %s_steps[] = {\n", name);
	for (int i = 0; i < regex->step_count; i++) {
		emit_step(out, regex->steps[i]);
		if (regex->steps[i].operation == SP_REGEX_SET &&
		    regex->steps[i].operand >= set_count)
			set_count = regex->steps[i].operand + 1;
	}
	if (set_count)
		buffer_printf(out, "};\nstatic const struct sp_byte_set %s_sets[] = {\n", name);
	for (int i = 0; i < set_count; i++) {
		const sp_u64 *bits = regex->sets[i].bits;

		buffer_printf(out, "\t{ { %#llx, %#llx, %#llx, %#llx } },\n", bits[0], bits[1],
			      bits[2], bits[3]);
	}
	buffer_printf(out, "};\nstatic const struct sp_regex %s = {\n\t.steps = %s_steps,\n", name,
		      name);
	if (set_count)
		buffer_printf(out, "\t.sets = %s_sets,\n", name);
	buffer_printf(out, "\t.step_count = %d,\n\t.group_count = %d,\n};\n", regex->step_count,
		      regex->group_count);
}
