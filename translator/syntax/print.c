// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints statements, probes and whole scripts. */
#include "translator/syntax/print.h"

#include <inttypes.h>
#include <sys/param.h>

/* Indentation stops growing here, so that the text stays linear in the size of the tree. */
#define MAX_INDENT 40U

static void start_line(struct buffer *text, unsigned int depth)
{
	buffer_printf(text, "\n%*s", (int)(2 * MIN(depth, MAX_INDENT)), "");
}

static void print_optional(struct buffer *text, const char *before, const struct node *expression,
			   const char *after)
{
	if (expression) {
		buffer_puts(text, before);
		print_expression(text, expression);
	}
	buffer_puts(text, after);
}

static void print_block(struct buffer *text, const struct node *block, unsigned int depth)
{
	buffer_putc(text, '{');
	vector_each(statement, &block->kids) {
		start_line(text, depth + 1);
		print_statement(text, *statement, depth + 1);
	}
	if (block->kids.count)
		start_line(text, depth);
	buffer_putc(text, '}');
}

static void print_body(struct buffer *text, const struct node *body, unsigned int depth)
{
	if (body->kind == NODE_BLOCK)
		buffer_putc(text, ' ');
	else
		start_line(text, ++depth);
	print_statement(text, body, depth);
}

/* Whether an "else" printed after `statement` would be taken by an "if" inside it. */
static bool ends_in_open_if(const struct node *statement)
{
	for (;;) {
		if (statement->kind == NODE_FOREACH)
			statement = statement->kids.items[FOREACH_BODY];
		else if (statement->kind == NODE_IF || statement->kind == NODE_FOR ||
			 statement->kind == NODE_WHILE)
			statement = statement->kids.items[statement->kids.count - 1];
		else
			return false;
		if (!statement)
			return true;
	}
}

static void print_if(struct buffer *text, const struct node *node, unsigned int depth)
{
	struct node *then = node->kids.items[1];
	const struct node *otherwise = node->kids.items[2];

	if (otherwise && ends_in_open_if(then))
		then = node_new(NODE_BLOCK, then->span, 1, then);
	print_optional(text, "if (", node->kids.items[0], ")");
	print_body(text, then, depth);
	if (!otherwise)
		return;
	if (then->kind == NODE_BLOCK)
		buffer_putc(text, ' ');
	else
		start_line(text, depth);
	buffer_puts(text, "else");
	if (otherwise->kind == NODE_IF) {
		buffer_putc(text, ' ');
		print_if(text, otherwise, depth);
	} else {
		print_body(text, otherwise, depth);
	}
}

static const char *sort_suffix(const struct foreach_order *order, size_t column)
{
	if (!order || order->column != column)
		return "";
	return order->direction > 0 ? "+" : "-";
}

static void print_foreach(struct buffer *text, const struct node *node, unsigned int depth)
{
	struct node *const *kids = node->kids.items;

	buffer_puts(text, "foreach (");
	if (kids[FOREACH_VALUE])
		print_optional(text, "", kids[FOREACH_VALUE], " = ");
	for (size_t i = FOREACH_KEYS; i < node->kids.count; i++)
		print_optional(text, i == FOREACH_KEYS ? "[" : ", ", kids[i],
			       sort_suffix(node->order, i - FOREACH_KEYS + 1));
	print_optional(text, "] in ", kids[FOREACH_BASE], "");
	if (node->order && node->order->aggregate)
		buffer_printf(text, " %s", node->order->aggregate);
	buffer_puts(text, sort_suffix(node->order, 0));
	print_optional(text, " limit ", kids[FOREACH_LIMIT], ")");
	print_body(text, kids[FOREACH_BODY], depth);
}

static void print_try(struct buffer *text, const struct node *node, unsigned int depth)
{
	buffer_puts(text, "try");
	print_body(text, node->kids.items[0], depth);
	buffer_puts(text, " catch");
	if (node->kids.items[1])
		print_optional(text, " (", node->kids.items[1], ")");
	print_body(text, node->kids.items[2], depth);
}

void print_statement(struct buffer *text, const struct node *statement, unsigned int depth)
{
	struct node *const *kids = statement->kids.items;

	switch (statement->kind) {
	case NODE_BLOCK:
		print_block(text, statement, depth);
		break;
	case NODE_IF:
		print_if(text, statement, depth);
		break;
	case NODE_FOR:
		buffer_puts(text, "for (");
		print_optional(text, "", kids[0], ";");
		print_optional(text, " ", kids[1], ";");
		print_optional(text, " ", kids[2], ")");
		print_body(text, kids[3], depth);
		break;
	case NODE_WHILE:
		print_optional(text, "while (", kids[0], ")");
		print_body(text, kids[1], depth);
		break;
	case NODE_FOREACH:
		print_foreach(text, statement, depth);
		break;
	case NODE_TRY:
		print_try(text, statement, depth);
		break;
	case NODE_DELETE:
		print_optional(text, "delete ", kids[0], ";");
		break;
	case NODE_RETURN:
		buffer_puts(text, "return");
		print_optional(text, " ", statement->kids.count ? kids[0] : NULL, ";");
		break;
	case NODE_NEXT:
		buffer_puts(text, "next;");
		break;
	case NODE_BREAK:
		buffer_puts(text, "break;");
		break;
	case NODE_CONTINUE:
		buffer_puts(text, "continue;");
		break;
	default:
		print_optional(text, "", statement, ";");
		break;
	}
}

static void print_components(struct buffer *text, const struct probe_point *point)
{
	vector_each(component, &point->components) {
		buffer_printf(text, "%s%s", component == point->components.items ? "" : ".",
			      component->name);
		if (component->argument)
			print_optional(text, "(", component->argument, ")");
	}
}

const char *probe_point_text(const struct probe_point *point)
{
	AUTO_BUFFER struct buffer text = { 0 };

	print_components(&text, point);
	return arena_strdup(buffer_text(&text));
}

void print_probe_point(struct buffer *text, const struct probe_point *point)
{
	print_components(text, point);
	if (point->optional)
		buffer_putc(text, point->sufficient ? '!' : '?');
	if (point->condition)
		print_optional(text, " if (", point->condition, ")");
}

static void print_probe(struct buffer *text, const struct probe *probe)
{
	buffer_puts(text, "probe ");
	vector_each(name, &probe->names) {
		print_probe_point(text, *name);
		buffer_puts(text, probe->body ? " = " : " += ");
	}
	vector_each(point, &probe->points) {
		if (point != probe->points.items)
			buffer_puts(text, ", ");
		print_probe_point(text, *point);
	}
	if (probe->body)
		print_body(text, probe->body, 0);
	if (probe->body && probe->epilogue)
		buffer_putc(text, ',');
	if (probe->epilogue)
		print_body(text, probe->epilogue, 0);
	buffer_putc(text, '\n');
}

static const char *type_suffix(enum value_type type)
{
	if (type == TYPE_UNKNOWN)
		return "";
	return type == TYPE_STRING ? ":string" : ":long";
}

static void print_function(struct buffer *text, const struct function *function,
			   const struct source *source)
{
	buffer_printf(text, "%sfunction %s%s (", function->is_private ? "private " : "",
		      function->name, type_suffix(function->type));
	vector_each(parameter, &function->parameters)
		buffer_printf(text, "%s%s%s", parameter == function->parameters.items ? "" : ", ",
			      parameter->name, type_suffix(parameter->type));
	buffer_putc(text, ')');
	if (function->priority != default_priority(source))
		buffer_printf(text, ":%" PRId64, function->priority);
	print_optional(text, " ", function->body, "\n");
}

static void print_global(struct buffer *text, const struct global *global)
{
	buffer_printf(text, "%sglobal %s%s", global->is_private ? "private " : "", global->name,
		      global->wraps ? "%" : "");
	if (global->size)
		buffer_printf(text, "[%" PRId64 "]", global->size);
	print_optional(text, " = ", global->initial, "\n");
}

void print_script(struct buffer *text, const struct script *script)
{
	vector_each(code, &script->embedded)
		print_optional(text, "", *code, "\n");
	vector_each(global, &script->globals)
		print_global(text, *global);
	vector_each(alias, &script->aliases)
		print_probe(text, *alias);
	vector_each(probe, &script->probes)
		print_probe(text, *probe);
	vector_each(function, &script->functions)
		print_function(text, *function, script->source);
}
