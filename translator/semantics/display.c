// SPDX-License-Identifier: GPL-2.0-or-later
/* Adds an end probe that prints each of the user's globals that is written and never read. */
#include "translator/semantics/elements.h"
#include <stdlib.h>
#include <string.h>

#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

static const char *const shown_extractors[] = { "@count", "@min", "@max", "@sum", "@avg" };

/* What there is to show of a statistic. */
enum shown {
	SHOWN_ALL,
	SHOWN_OVERFLOW, /* all but the sum */
	SHOWN_EMPTY,
};

static bool uses_value_of_kid(const struct node *node, size_t index, bool is_used)
{
	if (node->kind == NODE_CONDITIONAL || is_short_circuit(node))
		return is_used || !index;
	if (node->kind == NODE_FOR)
		return index == 1;
	if (node->kind == NODE_FOREACH)
		return index != FOREACH_BODY;
	if (node->kind == NODE_IF || node->kind == NODE_WHILE)
		return index == 0;
	return node->kind != NODE_BLOCK && node->kind != NODE_TRY;
}

/* Stamps the globals that are read. "n++" reads n only if its own value is used. */
static void mark_read(const struct program *program, const struct node *node, bool is_used)
{
	const struct node *name = NULL;

	if (!node)
		return;
	if (node->kind == NODE_NAME && node->number != ACCESS_UPDATE)
		name = node;
	else if (is_used && (node->kind == NODE_ASSIGN || is_increment(node)))
		name = named_by(kid(node, 0));
	if (name && name->meaning && is_read((enum access)name->number))
		((struct variable *)name->meaning)->visit = program->visit;
	for (size_t i = 0; i < node->kids.count; i++)
		mark_read(program, kid(node, i), uses_value_of_kid(node, i, is_used));
}

static const char *conversion_for(const struct type_slot *slot)
{
	return slot_type(slot) == TYPE_STRING ? "\"%s\"" : "%d";
}

static struct node *print_text_element(struct variable *global, enum shown shown)
{
	struct node *call = node_call(global->span, "printf", 1, NULL);
	AUTO_BUFFER struct buffer format = { 0 };

	if (shown == SHOWN_EMPTY)
		return node_call(
			global->span, "print", 1,
			node_string(global->span, arena_printf("%s @count=0x0\n", global->name)));
	buffer_puts(&format, global->name);
	for (size_t i = 0; i < global->arity; i++) {
		buffer_printf(&format, "%c%s", i ? ',' : '[', conversion_for(&global->keys[i]));
		vector_push(&call->kids, key_name(global, i));
	}
	if (global->arity)
		buffer_putc(&format, ']');
	if (slot_type(&global->value) != TYPE_STATS) {
		buffer_printf(&format, "=%s", conversion_for(&global->value));
		vector_push(&call->kids, element_of(global));
	} else {
		for (size_t i = 0; i < COUNT_OF(shown_extractors); i++) {
			if (shown == SHOWN_OVERFLOW && !strcmp(shown_extractors[i], "@sum")) {
				buffer_puts(&format, " @sum=overflow");
				continue;
			}
			buffer_printf(&format, " %s=%%d", shown_extractors[i]);
			vector_push(&call->kids, extract_from(global, shown_extractors[i]));
		}
	}
	call->kids.items[0] = node_string(global->span, arena_printf("%s\n", buffer_text(&format)));
	return call;
}

static void add_json_value(struct buffer *format, struct node *call, const struct type_slot *slot,
			   struct node *value)
{
	bool is_string = slot_type(slot) == TYPE_STRING;

	buffer_puts(format, is_string ? "%s" : "%d");
	vector_push(&call->kids,
		    is_string ? node_call(value->span, "__json_quote", 1, value) : value);
}

static struct node *print_json_element(struct variable *global, enum shown shown)
{
	struct span span = global->span;
	struct node *call = node_call(span, "printf", 1, NULL);
	AUTO_BUFFER struct buffer format = { 0 };

	buffer_printf(&format, "{\"type\":\"global\",\"name\":\"%s\",\"keys\":[", global->name);
	for (size_t i = 0; i < global->arity; i++) {
		buffer_puts(&format, i ? "," : "");
		add_json_value(&format, call, &global->keys[i], key_name(global, i));
	}
	buffer_putc(&format, ']');
	if (slot_type(&global->value) != TYPE_STATS) {
		buffer_puts(&format, ",\"value\":");
		add_json_value(&format, call, &global->value, element_of(global));
	} else {
		for (size_t i = 0; i < (shown == SHOWN_EMPTY ? 1 : COUNT_OF(shown_extractors));
		     i++) {
			bool overflows =
				shown == SHOWN_OVERFLOW && !strcmp(shown_extractors[i], "@sum");

			buffer_printf(&format, ",\"%s\":%s", shown_extractors[i] + 1,
				      overflows ? "null" : "%d");
			if (!overflows)
				vector_push(&call->kids, extract_from(global, shown_extractors[i]));
		}
	}
	call->kids.items[0] = node_string(span, arena_printf("%s}\n", buffer_text(&format)));
	return node_new(NODE_BLOCK, span, 2, node_call(span, "__begin_json_line", 0), call);
}

static struct node *print_global(struct variable *global, bool as_json)
{
	struct node *(*print_element)(struct variable *, enum shown) =
		as_json ? print_json_element : print_text_element;
	static const struct foreach_order by_falling_value = { .direction = -1 };
	struct node *print = print_element(global, SHOWN_ALL), *loop;
	struct span span = global->span;

	if (slot_type(&global->value) == TYPE_STATS)
		print = node_new(NODE_TRY, span, 3, print, NULL,
				 print_element(global, SHOWN_OVERFLOW));
	if (!global->arity && slot_type(&global->value) == TYPE_STATS)
		return node_new(NODE_IF, span, 3, extract_from(global, "@count"), print,
				print_element(global, SHOWN_EMPTY));
	if (!global->arity)
		return print;
	loop = loop_over_elements(global, print);
	loop->order = &by_falling_value;
	return loop;
}

static void add_display(struct program *program, struct variable *global)
{
	struct probe_point end = { .span = global->span };
	struct routine *handler = arena_new(struct routine);
	site_list sites = { 0 };

	vector_push(&end.components, (struct component){ "end", NULL, global->span });
	probes_resolve(program->session, &end, &sites);
	*handler = (struct routine){
		.program = program,
		.context = SITE_SESSION,
		.first_use = global->span,
		.body = node_new(NODE_BLOCK, global->span, 1,
				 print_global(global, program->session->options.json))
	};
	instantiate_calls(handler, handler->body);
	bind_names(handler);
	vector_push(&program->handlers, handler);
	add_point(handler, sites.items[0], sites.items[0]->name);
}

static int by_first_mention(const void *left, const void *right)
{
	const struct variable *first = *(struct variable *const *)left,
			      *second = *(struct variable *const *)right;

	return strcmp(first->first_function, second->first_function)
		       ?: (first->first_mention > second->first_mention) -
				  (first->first_mention < second->first_mention);
}

void display_unread_globals(struct program *program)
{
	variable_list unread = { 0 };

	if (program->session->options.no_global_display)
		return;
	program->visit++;
	vector_each(routine, &program->routines)
		mark_read(program, (*routine)->body, false);
	for (size_t i = 0; i < program->globals.count; i++) {
		struct variable *global = program->globals.items[i];

		if (global->writes && global->visit != program->visit && is_users(global->span) &&
		    has_all_types(global))
			vector_push(&unread, global);
	}
	if (!unread.count)
		return;
	qsort(unread.items, unread.count, sizeof(*unread.items), by_first_mention);
	vector_each(global, &unread)
		add_display(program, *global);
	analyze_calls(program);
}
