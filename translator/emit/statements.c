// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Statements other than loops. Each gives back its temporary strings, and has a scope of its own
 * if it declares anything, so that neither scratch nor the stack grows with a handler's length.
 */
#include "translator/emit/emitter.h"

struct c_value emit_condition(struct emitter *emitter, const struct node *node)
{
	struct frame *frame = &emitter->frame;
	struct c_value condition;

	call_before_locking(emitter, node);
	condition = emit_value(emitter, node);
	frame->precomputed.count = 0;
	if (frame->strings > frame->held_strings && !condition.is_name)
		condition = into_temporary(emitter, condition);
	release_strings(emitter);
	return condition;
}

size_t least_actions(const struct node *node)
{
	size_t count = 0, otherwise;

	if (node && node->kind == NODE_BLOCK) {
		vector_each(each, &node->kids)
			count += least_actions(*each);
		return count;
	}
	if (!node || node->kind != NODE_IF)
		return node != NULL;
	count = least_actions(kid(node, 1));
	otherwise = least_actions(kid(node, 2));
	return 1 + (count < otherwise ? count : otherwise);
}

void charge_actions(struct emitter *emitter, const struct node *body, size_t extra)
{
	leave_if(emitter, arena_printf("!sp_step(c, %zu)", (least_actions(body) ?: 1) + extra));
}

static void emit_if(struct emitter *emitter, const struct node *node)
{
	struct frame *frame = &emitter->frame;
	struct c_value condition = emit_condition(emitter, kid(node, 0));
	bool was_locked = frame->is_locked, is_locked_if_true;

	put_open(&emitter->text, "if (%s)", condition.code);
	emit_body(emitter, kid(node, 1));
	is_locked_if_true = frame->is_locked;
	frame->is_locked = was_locked;
	if (kid(node, 2)) {
		put_else(&emitter->text);
		emit_body(emitter, kid(node, 2));
	}
	frame->is_locked &= is_locked_if_true;
	put_close(&emitter->text, "");
}

static void emit_catch(struct emitter *emitter, const struct node *node)
{
	struct c_value message = { .code = "sp_catch(c)", .type = TYPE_STRING };

	leave_if(emitter, "c->status != SP_FAILED");
	reset_scratch(emitter);
	take_string(emitter);
	if (!kid(node, 1))
		put_line(&emitter->text, "%s;", message.code);
	else
		store_variable(emitter, kid(node, 1), into_temporary(emitter, message));
	release_strings(emitter);
	/* This fails again if the error was MAXACTION's, which therefore cannot be caught. */
	charge_actions(emitter, kid(node, 2), 0);
	emit_body(emitter, kid(node, 2));
}

static void emit_try(struct emitter *emitter, const struct node *node)
{
	struct frame *frame = &emitter->frame;
	struct label on_error = { new_name(emitter, "catch_"), false }, *outer = frame->on_error;
	bool was_locked = frame->is_locked;

	frame->on_error = &on_error;
	emit_statement(emitter, kid(node, 0));
	frame->on_error = outer;
	if (!on_error.is_used)
		return;
	frame->is_locked = was_locked;
	put_label(&emitter->text, on_error.name);
	put_open(&emitter->text, "if (sp_stopped(c))");
	emit_catch(emitter, node);
	put_close(&emitter->text, "");
	frame->is_locked = was_locked;
}

/* The result may be a temporary: it is moved down when the function gives back its scratch. */
static void emit_return(struct emitter *emitter, const struct node *node)
{
	if (kid(node, 0)) {
		struct c_value value = emit_value(emitter, kid(node, 0));

		put_line(&emitter->text, "result = %s;", last_use(emitter, value));
	}
	put_line(&emitter->text, "%s", jump_to(&emitter->frame.out));
	emitter->frame.strings = emitter->frame.held_strings;
}

static void emit_jump(struct emitter *emitter, const struct node *node)
{
	struct frame *frame = &emitter->frame;
	const char *code = "break;";

	if (node->kind == NODE_NEXT)
		code = jump_to(frame->routine->function ? &frame->next_overload : &frame->out);
	else if (node->kind == NODE_CONTINUE)
		code = frame->on_continue ? jump_to(frame->on_continue) : "continue;";
	put_line(&emitter->text, "%s", code);
}

static void emit_kind(struct emitter *emitter, const struct node *node)
{
	switch (node->kind) {
	case NODE_BLOCK:
		vector_each(each, &node->kids)
			emit_statement(emitter, *each);
		break;
	case NODE_IF:
		emit_if(emitter, node);
		break;
	case NODE_FOR:
	case NODE_WHILE:
		emit_loop(emitter, node);
		break;
	case NODE_FOREACH:
		emit_foreach(emitter, node);
		break;
	case NODE_TRY:
		emit_try(emitter, node);
		break;
	case NODE_DELETE:
		emit_delete(emitter, node);
		break;
	case NODE_RETURN:
		emit_return(emitter, node);
		break;
	case NODE_NEXT:
	case NODE_BREAK:
	case NODE_CONTINUE:
		emit_jump(emitter, node);
		break;
	default:
		call_before_locking(emitter, node);
		emit_effects(emitter, node);
		emitter->frame.precomputed.count = 0;
	}
	release_strings(emitter);
}

/* Returns whether it declared anything. */
static bool emit_unscoped(struct emitter *emitter, const struct node *node)
{
	bool outer_needs_scope = emitter->frame.needs_scope, needs_scope;

	emitter->frame.needs_scope = false;
	emit_kind(emitter, node);
	needs_scope = emitter->frame.needs_scope;
	emitter->frame.needs_scope = outer_needs_scope;
	return needs_scope;
}

void emit_statement(struct emitter *emitter, const struct node *node)
{
	size_t start = text_position(&emitter->text);
	const char *lines;

	if (!emit_unscoped(emitter, node))
		return;
	lines = cut_text(&emitter->text, start);
	put_open(&emitter->text, "%s", "");
	paste_text(&emitter->text, lines, 1);
	put_close(&emitter->text, "");
}

void emit_body(struct emitter *emitter, const struct node *node)
{
	while (node->kind == NODE_BLOCK && node->kids.count == 1)
		node = kid(node, 0);
	emit_unscoped(emitter, node);
}
