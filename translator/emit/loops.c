// SPDX-License-Identifier: GPL-2.0-or-later
/* while, for and foreach. Every iteration is charged to MAXACTION. */
#include <string.h>

#include "translator/emit/emitter.h"
#include "translator/semantics/builtins.h"

/* A later iteration may find the locks taken by an earlier one. */
static void lock_before_loop(struct emitter *emitter, const struct node *loop)
{
	struct frame *frame = &emitter->frame;

	if (frame->lock_call && !frame->may_be_locked)
		frame->may_be_locked = tree_effects(emitter->program, loop) & EFFECT_NEEDS_LOCKS;
}

static void emit_iteration(struct emitter *emitter, const struct node *loop,
			   const struct node *body, struct label *on_continue)
{
	struct frame *frame = &emitter->frame;
	struct label *outer = frame->on_continue;
	bool was_locked = frame->is_locked;

	frame->on_continue = on_continue;
	set_site(emitter, loop);
	/* SystemTap counts the test too. The library's loops do what is C there, and free. */
	charge_actions(emitter, body, !loop->span.source || !loop->span.source->is_library);
	if (on_continue)
		emit_statement(emitter, body);
	else
		emit_body(emitter, body);
	frame->on_continue = outer;
	frame->is_locked = was_locked;
}

/* One line of C as an expression; NULL if there are more. */
static const char *as_expression(const char *lines)
{
	size_t length;

	lines += strspn(lines, "\t");
	length = strcspn(lines, "\n");
	return length && !lines[length + 1] ? arena_strndup(lines, length - 1) : NULL;
}

static const char *held_back(struct emitter *emitter, const struct node *statement)
{
	size_t start = text_position(&emitter->text);
	bool was_locked = emitter->frame.is_locked;

	if (statement)
		emit_statement(emitter, statement);
	emitter->frame.is_locked = was_locked;
	return cut_text(&emitter->text, start);
}

void emit_loop(struct emitter *emitter, const struct node *loop)
{
	bool is_for = loop->kind == NODE_FOR;
	const struct node *condition = kid(loop, is_for), *body = kid(loop, is_for ? 3 : 1);
	struct label on_continue = { new_name(emitter, "continue_"), false };
	const char *test = "1", *first, *before_test, *step, *inline_step, *inline_first;
	struct text *text = &emitter->text;
	size_t start;

	start = text_position(text);
	if (is_for && kid(loop, 0))
		emit_statement(emitter, kid(loop, 0));
	first = cut_text(text, start);
	lock_before_loop(emitter, loop);
	if (condition)
		test = emit_condition(emitter, condition).code;
	before_test = cut_text(text, start);
	step = held_back(emitter, is_for ? kid(loop, 2) : NULL);
	inline_step = as_expression(step);
	inline_first = inline_step ? as_expression(first) : NULL;

	if (!inline_first)
		paste_text(text, first, 0);
	if (inline_step)
		put_open(text, "for (%s; %s; %s)", inline_first ?: "", *before_test ? "" : test,
			 inline_step);
	else
		put_open(text, "while (%s)", *before_test ? "1" : test);
	if (*before_test) {
		paste_text(text, before_test, 1);
		put_line(text, "if (!(%s))", test);
		put_line(text, "\tbreak;");
	}
	emit_iteration(emitter, loop, body, *step && !inline_step ? &on_continue : NULL);
	put_label_if_used(emitter, &on_continue);
	if (!inline_step)
		paste_text(text, step, 1);
	put_close(text, "");
}

static const char *sort_order(const struct foreach_order *order)
{
	const char *sign = order && order->direction < 0 ? "-" : "";

	if (!order)
		return "SP_UNSORTED";
	if (order->column)
		return arena_printf("%s(SP_BY_KEY + %u)", sign, order->column - 1);
	return arena_printf("%s%s", sign,
			    order->aggregate ? find_extractor(order->aggregate)->order
					     : "SP_BY_VALUE");
}

static struct c_value member_of(const char *slot, enum value_type type)
{
	return (struct c_value){ .code = arena_printf("%s%s", slot,
						      type == TYPE_STRING ? "text" : "number"),
				 .type = type };
}

static void bind_element(struct emitter *emitter, const struct node *loop, const char *iterator,
			 const struct lvalue *slice)
{
	const struct node *value = kid(loop, FOREACH_VALUE);

	for (size_t i = 0; i < slice->variable->arity; i++) {
		const struct node *name = kid(loop, FOREACH_KEYS + i);

		store_variable(emitter, name,
			       member_of(arena_printf("%s.keys[%zu].", iterator, i), name->type));
	}
	for (size_t i = 0; i < slice->variable->arity; i++) {
		enum value_type type = kid(loop, FOREACH_KEYS + i)->type;
		struct c_value key = member_of(arena_printf("%s.keys[%zu].", iterator, i), type);

		if (!(slice->given & (1U << i)))
			continue;
		put_line(&emitter->text, "if (%s)",
			 combine(emitter, &(struct node){ .op = OP_NOT_EQUAL }, key,
				 slice->each_key.items[i])
				 .code);
		put_line(&emitter->text, "\tcontinue;");
	}
	if (value)
		store_variable(emitter, value,
			       member_of(arena_printf("%s.value->", iterator), value->type));
}

static void emit_array_loop(struct emitter *emitter, const struct node *loop,
			    const struct lvalue *slice, struct c_value limit)
{
	const char *array = variable_code(emitter, slice->variable);
	const char *iterator = new_name(emitter, "each");

	set_site(emitter, loop);
	put_line(&emitter->text, "SP_ITERATOR(%s) = sp_iterate(c, %s, %s, %s);", iterator, array,
		 sort_order(loop->order), limit.code);
	put_open(&emitter->text, "while (sp_next(c, &%s))", iterator);
	bind_element(emitter, loop, iterator, slice);
	emit_iteration(emitter, loop, kid(loop, FOREACH_BODY), NULL);
	put_close(&emitter->text, "");
	leave_if(emitter, "sp_stopped(c)");
}

static void emit_bucket_loop(struct emitter *emitter, const struct node *loop,
			     struct lvalue *lvalue, struct c_value limit)
{
	const struct node *histogram = kid(loop, FOREACH_BASE);
	struct c_value bucket = { .code = new_name(emitter, "bucket"), .type = TYPE_LONG }, count;
	const char *aggregate = read_aggregate(emitter, lvalue).code;

	count = call_checked(emitter, histogram, TYPE_LONG,
			     arena_printf("sp_bucket_count(c, %s)", aggregate));
	put_open(&emitter->text, "for (sp_long %s = 0; %s < %s && %s < %s; %s++)", bucket.code,
		 bucket.code, count.code, bucket.code, limit.code, bucket.code);
	store_variable(emitter, kid(loop, FOREACH_KEYS), bucket);
	if (kid(loop, FOREACH_VALUE))
		store_variable(
			emitter, kid(loop, FOREACH_VALUE),
			call_checked(emitter, histogram, TYPE_LONG,
				     arena_printf("sp_bucket(c, %s, %s)", aggregate, bucket.code)));
	emit_iteration(emitter, loop, kid(loop, FOREACH_BODY), NULL);
	put_close(&emitter->text, "");
}

/* The keys of a slice or a histogram are evaluated once, and their strings held to the end. */
void emit_foreach(struct emitter *emitter, const struct node *loop)
{
	struct frame *frame = &emitter->frame;
	const struct node *base = kid(loop, FOREACH_BASE);
	const char *outer_mark = frame->scratch_mark;
	size_t outer_held = frame->held_strings;
	struct c_value limit = { .code = "SP_NO_LIMIT", .is_name = true };
	struct lvalue lvalue = emit_lvalue(emitter, is_histogram(base) ? kid(base, 0) : base,
					   kid(loop, FOREACH_LIMIT), &limit);
	bool was_locked;

	frame->needs_scope = true;
	limit = pin(emitter, limit);
	for (size_t i = 0; lvalue.given && i < lvalue.variable->arity; i++)
		lvalue.each_key.items[i] = pin(emitter, lvalue.each_key.items[i]);
	if (is_histogram(base))
		pin_lvalue(emitter, &lvalue);
	if (frame->strings > outer_held) {
		frame->scratch_mark = new_name(emitter, "scratch");
		frame->held_strings = frame->strings;
		put_line(&emitter->text, "char *%s = c->scratch;", frame->scratch_mark);
	}
	if (lvalue.variable->needs_lock)
		need_locks(emitter);
	was_locked = frame->is_locked;
	lock_before_loop(emitter, loop);
	if (is_histogram(base))
		emit_bucket_loop(emitter, loop, &lvalue, limit);
	else
		emit_array_loop(emitter, loop, &lvalue, limit);
	frame->is_locked = was_locked;
	frame->scratch_mark = outer_mark;
	frame->held_strings = outer_held;
}
