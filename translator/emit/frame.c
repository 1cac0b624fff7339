// SPDX-License-Identifier: GPL-2.0-or-later
/* The bookkeeping within one routine: temporaries, scratch, errors and locks. */
#include <string.h>

#include "lib/util/text.h"
#include "translator/emit/emitter.h"

const char *c_type(enum value_type type)
{
	if (type == TYPE_UNKNOWN)
		return "void";
	return type == TYPE_STRING ? "sp_string" : "sp_long";
}

const char *new_name(struct emitter *emitter, const char *prefix)
{
	return arena_printf("%s%u", prefix, ++emitter->frame.name_count);
}

const char *jump_to(struct label *label)
{
	if (!label->name)
		return "return;";
	label->is_used = true;
	return arena_printf("goto %s;", label->name);
}

void put_label_if_used(struct emitter *emitter, const struct label *label)
{
	if (!label->is_used)
		return;
	drop_last_jump(&emitter->text, arena_printf("goto %s;", label->name));
	put_label(&emitter->text, label->name);
}

void leave_if(struct emitter *emitter, const char *condition)
{
	put_line(&emitter->text, "if (%s)", condition);
	put_line(&emitter->text, "\t%s", jump_to(emitter->frame.on_error));
}

/* By its token, since a lowered node stands for something else than it is. */
static const char *describe_place(const struct node *node, struct span span)
{
	const char *token = span.source->text + span.offset;
	struct position position = span_position(span);
	int length = (int)strcspn(token, "\r\n");
	const char *kind = "identifier";

	if (length > (int)span.length)
		length = (int)span.length;
	if (strchr("+-*/%<>=!&|^.~[?@", *token))
		kind = "operator";
	if (node_is_statement(node))
		kind = "keyword";
	if (!strncmp(token, "%{", 2))
		length = 2;
	return arena_printf("%s '%.*s' at %s:%u:%u", kind, length, token, span.source->name,
			    position.line, position.column);
}

/* An error in the library is shown at the user's call, which says more than the library's line. */
void set_site(struct emitter *emitter, const struct node *node)
{
	const struct function *function = emitter->frame.routine->function;
	struct span span = node->span;

	if (!span.source || (function && function->span.source->is_library))
		return;
	while (span.source->is_library && span.origin && span.origin->source)
		span = *span.origin;
	put_line(&emitter->text, "c->site = %s;", c_string(describe_place(node, span)));
}

struct c_value call_checked(struct emitter *emitter, const struct node *node, enum value_type type,
			    const char *code)
{
	struct c_value result = number_value(0);

	set_site(emitter, node);
	if (type)
		result = into_result(emitter, node, (struct c_value){ .code = code, .type = type });
	else
		put_line(&emitter->text, "%s;", code);
	leave_if(emitter, "sp_stopped(c)");
	return result;
}

void need_locks(struct emitter *emitter)
{
	struct frame *frame = &emitter->frame;

	if (!frame->lock_call || frame->is_locked)
		return;
	leave_if(emitter, arena_printf("!%s", frame->lock_call));
	frame->is_locked = frame->may_be_locked = true;
}

void take_string(struct emitter *emitter)
{
	struct frame *frame = &emitter->frame;

	if (++frame->strings > frame->most_strings)
		frame->most_strings = frame->strings;
}

void reset_scratch(struct emitter *emitter)
{
	put_line(&emitter->text, "c->scratch = %s;", emitter->frame.scratch_mark);
	emitter->frame.scratch_resets += !emitter->frame.held_strings;
}

void release_strings(struct emitter *emitter)
{
	struct frame *frame = &emitter->frame;

	if (frame->strings > frame->held_strings)
		reset_scratch(emitter);
	frame->strings = frame->held_strings;
}

struct c_value into_temporary(struct emitter *emitter, struct c_value value)
{
	return into_result(emitter, NULL, value);
}

/* A call's function; or, for one that lowering made, the script's own word at that place. */
static const char *source_word(const struct node *call)
{
	const char *token = call->span.source ? call->span.source->text + call->span.offset : "";
	size_t length = identifier_length(token += *token == '$');

	if (length && length <= call->span.length)
		return arena_strndup(token, length);
	return call->text;
}

struct c_value into_result(struct emitter *emitter, const struct node *node, struct c_value value)
{
	const char *name = new_name(emitter, "t");

	if (node && node->kind == NODE_CALL) {
		const char *word = source_word(node);

		name = arena_printf("%s_%s", name, word + strspn(word, "_"));
	}
	emitter->frame.last_temporary.name = name;
	emitter->frame.last_temporary.code = value.code;
	emitter->frame.last_temporary.needed_scope = emitter->frame.needs_scope;
	emitter->frame.needs_scope = true;
	put_line(&emitter->text, "%s %s = %s;", c_type(value.type), name, value.code);
	return (struct c_value){ .code = name,
				 .type = value.type,
				 .spoilt_by = value.type == TYPE_STRING ? value.spoilt_by : 0,
				 .is_name = true };
}

const char *last_use(struct emitter *emitter, struct c_value value)
{
	struct frame *frame = &emitter->frame;
	const char *code = frame->last_temporary.code;

	if (value.code != frame->last_temporary.name ||
	    !take_back(&emitter->text, arena_printf("sp_long %s = %s;\n", value.code, code)))
		return value.code;
	frame->needs_scope = frame->last_temporary.needed_scope;
	return code;
}

struct c_value pin(struct emitter *emitter, struct c_value value)
{
	if (value.is_name && !value.spoilt_by)
		return value;
	if (value.type == TYPE_STRING && value.spoilt_by) {
		take_string(emitter);
		value.code = arena_printf("sp_copy(c, %s)", value.code);
		value.spoilt_by = 0;
	}
	return into_temporary(emitter, value);
}

const char *variable_code(struct emitter *emitter, const struct variable *variable)
{
	if (!variable->global)
		return arena_printf("%sl_%s", variable->writes ? emitter->frame.locals_prefix : "",
				    variable->name);
	if (variable->needs_lock)
		need_locks(emitter);
	if (variable->sharing == SHARDED_BY_THREAD)
		return arena_printf("sp_shard_of(&%s_lock, c->shard_tid)->array",
				    global_name(emitter, variable));
	return global_name(emitter, variable);
}
