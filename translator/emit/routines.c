// SPDX-License-Identifier: GPL-2.0-or-later
/* Handlers and functions: their signatures, locals, locks and per-point data. */
#include "translator/emit/emitter.h"

/* More locals than this go to scratch, since a handler may run near the end of a kernel stack. */
#define LOCAL_BYTES_ON_STACK 256

struct locals {
	variable_list written;
	size_t strings, bytes;
};

const char *parameter_name(const struct variable *parameter)
{
	return arena_printf("%s_%s", parameter->writes ? "given" : "l", parameter->name);
}

static enum value_type result_type(const struct routine *routine)
{
	return routine->binding ? routine->function->type : slot_type(&routine->result);
}

static const char *signature(const struct emitter *emitter, const struct routine *routine)
{
	const char *code =
		arena_printf("static %s %s(struct sp_context *c", c_type(result_type(routine)),
			     routine_name(emitter, routine));

	vector_each(local, &routine->locals)
		if ((*local)->is_parameter)
			code = arena_printf("%s, %s %s", code, c_type(slot_type(&(*local)->value)),
					    parameter_name(*local));
	return arena_printf("%s)", code);
}

void emit_declaration(struct emitter *emitter, const struct routine *routine)
{
	put_line(&emitter->text, "%s;", signature(emitter, routine));
}

static bool is_string(const struct variable *variable)
{
	return slot_type(&variable->value) == TYPE_STRING;
}

static struct locals measure_locals(const struct routine *routine)
{
	struct locals locals = { 0 };

	vector_each(local, &routine->locals) {
		if (!(*local)->writes)
			continue;
		vector_push(&locals.written, *local);
		locals.strings += is_string(*local);
		locals.bytes += is_string(*local) ? sizeof(struct sp_local) : sizeof(sp_long);
	}
	return locals;
}

static const char *local_type(const struct variable *local)
{
	return is_string(local) ? "struct sp_local" : "sp_long";
}

static void declare_locals(struct emitter *emitter, const struct locals *locals)
{
	struct text *text = &emitter->text;
	const struct program *program = emitter->program;
	const char *new_local = arena_printf("sp_new_local(c, %u)", program->short_string_size - 1);
	bool is_in_scratch = *emitter->frame.locals_prefix;

	if (locals->strings && program->short_string_size < program->limits.string_size)
		put_line(text, "SP_GROWING_LOCALS(c);");
	if (is_in_scratch) {
		put_open(text, "struct");
		vector_each(local, &locals->written)
			put_line(text, "%s l_%s;", local_type(*local), (*local)->name);
		put_close(text, " *locals = sp_scratch(c, sizeof(*locals));");
		leave_if(emitter, "!locals");
	}
	vector_each(each, &locals->written) {
		const struct variable *local = *each;
		const char *name = variable_code(emitter, local);
		const char *first = local->is_parameter ? parameter_name(local) : "0";

		put_line(text, "%s%s%s = %s;", is_in_scratch ? "" : local_type(local),
			 is_in_scratch ? "" : " ", name, is_string(local) ? new_local : first);
		if (is_string(local) && local->is_parameter)
			put_line(text, "%s.value = %s;", name, first);
	}
	if (locals->strings)
		leave_if(emitter, "sp_stopped(c)");
}

/* Returns its C, from the declarations of the locals on, and notes the scratch that it needs. */
static const char *emit_script_body(struct emitter *emitter)
{
	struct frame *frame = &emitter->frame;
	const struct routine *routine = frame->routine;
	struct locals locals = measure_locals(routine);
	size_t start = text_position(&emitter->text), scratch;
	const char *statements;

	frame->locals_prefix = locals.bytes > LOCAL_BYTES_ON_STACK ? "locals->" : "";
	if (routine->function ||
	    (sp_long)least_actions(routine->body) > emitter->program->limits.actions)
		charge_actions(emitter, routine->body, 0);
	emit_body(emitter, routine->body);
	/* The next event starts with empty scratch anyway. */
	if (!routine->function &&
	    take_back(&emitter->text, "if (sp_stopped(c))\n\treturn;\nc->scratch = scratch;\n"))
		frame->scratch_resets--;
	statements = cut_text(&emitter->text, start);

	declare_locals(emitter, &locals);
	if (frame->scratch_resets)
		put_line(&emitter->text, "char *%s = c->scratch;", frame->scratch_mark);
	if (!routine->function && frame->calls_script_functions)
		put_line(&emitter->text, "sp_limit_stack(c);");
	if (text_position(&emitter->text) > start)
		put_blank(&emitter->text);
	paste_text(&emitter->text, statements, 0);
	scratch = (locals.strings + frame->most_strings) *
		  SP_STRING_SCRATCH(emitter->program->short_string_size);
	emitter->scratch_sizes[routine->index] =
		scratch + (*frame->locals_prefix ? locals.bytes : 0);
	return cut_text(&emitter->text, start);
}

static void start_frame(struct emitter *emitter, const struct routine *routine,
			const char *lock_call)
{
	emitter->frame = (struct frame){ .routine = routine,
					 .out.name = routine->function ? "out" : NULL,
					 .next_overload.name = "next_overload",
					 .on_error = &emitter->frame.out,
					 .scratch_mark = "scratch",
					 .lock_call = lock_call };
	emitter->text.depth = 1;
}

static void open_definition(struct emitter *emitter, const char *comment)
{
	emitter->text.depth = 0;
	put_line(&emitter->text, "%s", c_comment(comment));
	put_line(&emitter->text, "%s", signature(emitter, emitter->frame.routine));
	put_open(&emitter->text, "%s", "");
}

static void emit_next_overload(struct emitter *emitter)
{
	struct frame *frame = &emitter->frame;
	const struct routine *routine = frame->routine, *next = routine->next_overload;
	const char *arguments = "c";

	put_line(&emitter->text, "%s", jump_to(&frame->out));
	put_label(&emitter->text, frame->next_overload.name);
	if (!next) {
		put_line(&emitter->text, "sp_fail(c, \"all functions exhausted\");");
		return;
	}
	vector_each(local, &routine->locals) {
		const char *name = parameter_name(*local);
		bool needs_text =
			is_string(*local) && next->binding && !next->binding->takes_backtraces;

		if (!(*local)->is_parameter)
			continue;
		if (needs_text)
			name = arena_printf("sp_text(c, %s)", name);
		arguments = arena_printf("%s, %s", arguments, name);
		emitter->scratch_sizes[routine->index] +=
			needs_text * SP_STRING_SCRATCH(emitter->program->short_string_size);
	}
	put_line(&emitter->text, "%s%s(%s);",
		 result_type(routine) && result_type(next) ? "result = " : "",
		 routine_name(emitter, next), arguments);
}

static const char *describe_source(const char *what, const char *name, struct span span)
{
	if (!span.source)
		return arena_printf("%s %s", what, name);
	return arena_printf("%s %s, at %s:%u", what, name, span.source->name,
			    span_position(span).line);
}

static void emit_function(struct emitter *emitter, const struct routine *routine)
{
	enum value_type type = result_type(routine);
	struct text *text = &emitter->text;
	const char *body;
	bool uses_scratch;

	start_frame(emitter, routine, NULL);
	body = routine->body->kind == NODE_BLOCK ? emit_script_body(emitter)
						 : emit_embedded_call(emitter);
	uses_scratch = type == TYPE_STRING || emitter->scratch_sizes[routine->index] ||
		       routine->next_overload;
	open_definition(emitter, describe_source("function", routine->function->name,
						 routine->function->span));
	if (type)
		put_line(text, "%s result = %s;", c_type(type),
			 type == TYPE_STRING ? "SP_EMPTY" : "0");
	if (uses_scratch)
		put_line(text, "char *start = c->scratch;");
	if (type || uses_scratch)
		put_blank(text);
	put_line(text, "if (!sp_enter_function(c))");
	put_line(text, "\treturn%s;", type ? " result" : "");
	put_blank(text);
	paste_text(text, body, 0);
	if (emitter->frame.next_overload.is_used)
		emit_next_overload(emitter);
	put_label_if_used(emitter, &emitter->frame.out);
	put_line(text, "sp_leave_function(c);");
	if (type == TYPE_STRING)
		put_line(text, "return sp_return_string(c, start, result);");
	else if (uses_scratch)
		put_line(text, "c->scratch = start;");
	if (type == TYPE_LONG)
		put_line(text, "return result;");
	put_close(text, "");
}

static void emit_lock_list(struct emitter *emitter, const struct routine *handler)
{
	static const char *const modes[] = { [SP_LOCK_EXCLUSIVE] = "SP_LOCK_EXCLUSIVE",
					     [SP_LOCK_SHARED] = "SP_LOCK_SHARED",
					     [SP_LOCK_SHARD] = "SP_LOCK_SHARD" };

	put_open(&emitter->text, "static const struct sp_lock_request %s_locks[] =",
		 routine_name(emitter, handler));
	vector_each(request, &handler->locks)
		put_line(&emitter->text, "{ &%s_lock, %s },", global_name(emitter, request->global),
			 modes[request->mode]);
	put_line(&emitter->text, "{ 0 },");
	put_close(&emitter->text, ";");
	put_blank(&emitter->text);
}

static const char *lock_call_of(struct emitter *emitter, const struct routine *handler)
{
	return arena_printf("%s(c, %s_locks)", handler->is_deferred ? "sp_snapshot" : "sp_lock",
			    routine_name(emitter, handler));
}

static void emit_prepared_lock(struct emitter *emitter, const struct routine *handler)
{
	const char *name = routine_name(emitter, handler);
	struct text *text = &emitter->text;

	put_line(text, "static bool %s_lock(struct sp_context *c)", name);
	put_open(text, "%s", "");
	put_line(text, "if (c->locked)");
	put_line(text, "\treturn 1;");
	vector_each(entry, &emitter->frame.preparations)
		put_line(text, "%s(c);", *entry);
	put_line(text, "return !sp_stopped(c) && %s;", lock_call_of(emitter, handler));
	put_close(text, "");
	put_blank(text);
}

static void emit_point_data(struct emitter *emitter, const struct routine *handler)
{
	const char *name = routine_name(emitter, handler);
	struct text *text = &emitter->text;

	put_open(text, "static const struct %s_point", name);
	vector_each(column, &handler->columns)
		put_line(text, "%s value_%zu;", c_type((*column)->values.items[0]->type),
			 (*column)->index);
	put_close(text, arena_printf(" %s_points[] = {", name));
	for (size_t i = 0; i < handler->points.count; i++) {
		buffer_puts(text->buffer, "\t{");
		vector_each(column, &handler->columns) {
			const struct node *literal = (*column)->values.items[i];

			if (literal->kind == NODE_NUMBER)
				buffer_printf(text->buffer, " %s,", c_number(literal->number));
			else
				buffer_printf(text->buffer, " { { %s }, %zu },",
					      literal_text(emitter, literal),
					      literal_length(emitter, literal));
		}
		buffer_puts(text->buffer, " },\n");
	}
	put_line(text, "};");
	put_blank(text);
}

static void emit_handler(struct emitter *emitter, const struct routine *handler)
{
	const char *name = routine_name(emitter, handler), *body;
	const struct point *first = handler->points.items[0];
	const char *title = first->name;

	start_frame(emitter, handler, handler->locks.count ? lock_call_of(emitter, handler) : NULL);
	body = emit_script_body(emitter);
	/* Only now is it known whether a call that wants preparing can come after the locks. */
	if (emitter->frame.preparations.count) {
		start_frame(emitter, handler, arena_printf("%s_lock(c)", name));
		body = emit_script_body(emitter);
	}
	emitter->text.depth = 0;
	if (handler->locks.count)
		emit_lock_list(emitter, handler);
	if (emitter->frame.preparations.count)
		emit_prepared_lock(emitter, handler);
	if (handler->columns.count)
		emit_point_data(emitter, handler);
	if (handler->points.count > 1)
		title = arena_printf("%s and %zu more", title, handler->points.count - 1);
	open_definition(emitter, describe_source(first->is_entry ? "@entry of probe" : "probe",
						 title, handler->first_use));
	if (handler->columns.count)
		put_line(&emitter->text,
			 "const struct %s_point *point = &%s_points[c->probe->index - %zu];", name,
			 name, first->index);
	paste_text(&emitter->text, body, 0);
	drop_last_jump(&emitter->text, "return;");
	put_close(&emitter->text, "");
}

void emit_routine(struct emitter *emitter, const struct routine *routine)
{
	put_blank(&emitter->text);
	if (routine->function)
		emit_function(emitter, routine);
	else
		emit_handler(emitter, routine);
}
