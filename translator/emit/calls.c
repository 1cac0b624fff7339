// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls of script functions, of the runtime's entries, and of the print family. */
#include <string.h>

#include "translator/emit/emitter.h"
#include "translator/semantics/builtins.h"
#include "translator/semantics/tree.h"

static void put_into_format(struct buffer *format, const char *text)
{
	for (; *text; text++) {
		if (*text == '%')
			buffer_putc(format, '%');
		buffer_putc(format, *text);
	}
}

/* The format that prints `values` as the call would. Literal strings move into it. */
static const char *format_for(const struct node *call, const struct print_form *form,
			      value_list *values)
{
	AUTO_BUFFER struct buffer format = { 0 };
	size_t kept = 0;

	if (form->layout == PRINT_FORMATTED)
		return kid(call, 0)->text;
	if (form->layout == PRINT_CHARACTER)
		return "%c";
	for (size_t i = 0; i < values->count; i++) {
		const struct node *argument = kid(call, i + first_printed(form));

		if (i && form->layout == PRINT_DELIMITED)
			put_into_format(&format, kid(call, 0)->text);
		if (argument->kind == NODE_STRING && !argument->meaning) {
			put_into_format(&format, argument->text);
			continue;
		}
		buffer_puts(&format, values->items[i].type == TYPE_STRING ? "%s" : "%d");
		values->items[kept++] = values->items[i];
	}
	values->count = kept;
	return arena_printf("%s%s", buffer_text(&format), form->ends_line ? "\n" : "");
}

static struct c_value emit_histogram(struct emitter *emitter, const struct node *call,
				     const struct print_form *form)
{
	const struct node *histogram = kid(call, 0);
	struct lvalue lvalue = emit_lvalue(emitter, kid(histogram, 0), NULL, NULL);
	const char *aggregate = read_aggregate(emitter, &lvalue).code;

	if (!form->returns_string) {
		call_checked(emitter, histogram, TYPE_UNKNOWN,
			     emitter->program->session->options.json
				     ? arena_printf("sp_print_json_histogram(c, %s, SP_TEXT(%s))",
						    aggregate,
						    c_string(named_by(kid(histogram, 0))->text))
				     : arena_printf("sp_print_histogram(c, %s)", aggregate));
		return number_value(0);
	}
	take_string(emitter);
	return call_checked(emitter, histogram, TYPE_STRING,
			    arena_printf("sp_sprint_histogram(c, %s)", aggregate));
}

static struct c_value emit_print(struct emitter *emitter, const struct node *call,
				 const struct print_form *form)
{
	value_list values = emit_values(emitter, call, first_printed(form), NULL);
	const char *format = format_for(call, form, &values);
	struct c_value result = pack_values(emitter, &values, values.count);

	result.type = form->returns_string ? TYPE_STRING : TYPE_UNKNOWN;
	result.code = arena_printf("%s(c, %s, %s)", result.type ? "sp_sprintf" : "sp_printf",
				   c_string(format), result.code);
	if (result.type)
		take_string(emitter);
	if (parse_format(format).reads_memory) {
		unsigned int spoilt_by = result.type ? result.spoilt_by : 0;

		result = call_checked(emitter, call, result.type, result.code);
		result.spoilt_by = spoilt_by;
		return result;
	}
	if (result.type)
		return into_result(emitter, call, result);
	put_line(&emitter->text, "%s;", result.code);
	return number_value(0);
}

/* What the callee would do under the locks, it wants to prepare for before they are taken. */
static void note_preparations(struct emitter *emitter, struct routine *callee)
{
	routine_list reached;

	if (!emitter->frame.may_be_locked || !(callee->effects & EFFECT_PREPARES) ||
	    emitter->frame.routine->context != SITE_SLEEPABLE)
		return;
	reached = reachable_routines(callee);
	vector_each(routine, &reached)
		if ((*routine)->binding && (*routine)->binding->before_lock)
			add_once(&emitter->frame.preparations, (*routine)->binding->before_lock);
}

static const char *argument_code(struct emitter *emitter, const struct routine *callee,
				 struct c_value argument)
{
	if (argument.type != TYPE_STRING || argument.is_constant)
		return argument.code;
	if (argument.spoilt_by & callee->effects)
		return pin(emitter, argument).code;
	if (!callee->binding || callee->binding->takes_backtraces || !emitter->has_backtraces)
		return argument.code;
	take_string(emitter);
	return arena_printf("sp_text(c, %s)", argument.code);
}

static struct c_value emit_function_call(struct emitter *emitter, const struct node *call,
					 bool is_used)
{
	struct routine *callee = call->meaning;
	const struct binding *binding = callee->binding;
	enum value_type type = binding ? callee->function->type : slot_type(&callee->result);
	value_list arguments = emit_values(emitter, call, 0, NULL);
	const char *code = arena_printf("%s(c", routine_name(emitter, callee));
	struct c_value result = number_value(0);
	unsigned int borrowed = 0;

	vector_each(argument, &arguments) {
		code = arena_printf("%s, %s", code, argument_code(emitter, callee, *argument));
		if (binding && type == TYPE_STRING && argument->type == TYPE_STRING)
			borrowed |= argument->spoilt_by;
	}
	code = arena_printf("%s)", code);
	emitter->frame.calls_script_functions |= !binding;
	if (callee->effects & EFFECT_NEEDS_LOCKS)
		need_locks(emitter);
	note_preparations(emitter, callee);
	if (type == TYPE_STRING)
		take_string(emitter);
	if (!is_used)
		type = TYPE_UNKNOWN;
	if (!binding || !binding->is_safe)
		result = call_checked(emitter, call, type, code);
	else if (type)
		result = into_result(emitter, call, (struct c_value){ .code = code, .type = type });
	else
		put_line(&emitter->text, "%s;", code);
	if (is_used && !type)
		return default_value(call->type);
	result.spoilt_by = borrowed;
	return result;
}

struct c_value emit_call(struct emitter *emitter, const struct node *call, bool is_used)
{
	const struct print_form *form = print_form_of(call);

	vector_each(done, &emitter->frame.precomputed)
		if (done->call == call)
			return done->value;
	if (!form)
		return emit_function_call(emitter, call, is_used);
	if (call->kids.count == 1 && is_histogram(kid(call, 0)))
		return emit_histogram(emitter, call, form);
	return emit_print(emitter, call, form);
}

/* Whether all that the kids of `node` do, beyond yielding values, is to assign to globals. */
static bool only_assigns_globals(const struct program *program, const struct node *node)
{
	vector_each(each, &node->kids) {
		const struct node *part = *each;
		bool assigns = is_increment(part) || part->kind == NODE_ASSIGN;

		if (part->kind != NODE_NAME && (own_effects(program, part) & EFFECT_VISIBLE))
			return false;
		if (assigns && (tree_effects(program, part) & EFFECT_WRITES_LOCALS))
			return false;
		if (!only_assigns_globals(program, part))
			return false;
	}
	return true;
}

static bool may_want_to_sleep(const struct routine *callee)
{
	return !callee->binding || !callee->binding->is_safe || callee->binding->before_lock;
}

static void precompute_calls(struct emitter *emitter, const struct node *node)
{
	bool is_conditional = node->kind == NODE_CONDITIONAL || is_short_circuit(node);

	if (node->kind == NODE_CALL && node->meaning && may_want_to_sleep(node->meaning) &&
	    !(tree_effects(emitter->program, node) & (EFFECT_NEEDS_LOCKS | EFFECT_VISIBLE))) {
		struct c_value value = emit_value(emitter, node);

		vector_push(&emitter->frame.precomputed, (struct precomputed){ node, value });
		return;
	}
	for (size_t i = 0; i < (is_conditional ? 1 : node->kids.count); i++)
		precompute_calls(emitter, kid(node, i));
}

void call_before_locking(struct emitter *emitter, const struct node *statement)
{
	const struct frame *frame = &emitter->frame;

	if (frame->lock_call && !frame->is_locked && frame->routine->context == SITE_SLEEPABLE &&
	    (tree_effects(emitter->program, statement) & EFFECT_NEEDS_LOCKS) &&
	    only_assigns_globals(emitter->program, statement))
		precompute_calls(emitter, statement);
}
