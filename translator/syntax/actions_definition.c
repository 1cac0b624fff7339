// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds probes, globals and functions for the grammar, and multiplies out braces in points. */
#include <limits.h>
#include <string.h>

#include "translator/syntax/actions.h"

#define MAX_POINT_STEPS 1000000
#define MAX_PARAMETERS 1000

point_list make_point(const struct token *name, struct node *argument)
{
	struct probe_point *point = arena_new(struct probe_point);
	point_list points = { 0 };

	point->span = name->span;
	vector_push(&point->components,
		    (struct component){ token_text(name), argument, name->span });
	vector_push(&points, point);
	return points;
}

point_list join_points(point_list left, point_list right)
{
	vector_each(point, &right)
		vector_push(&left, *point);
	return left;
}

point_list brace_points(point_list points)
{
	vector_each(point, &points)
		(*point)->from_braces = true;
	return points;
}

static void refuse_early_qualifier(const struct probe_point *point)
{
	refuse_syntax("probe-point", point->span, "'?', '!' and 'if' can only end a probe point",
		      "move it after the last component, and give it once");
}

static struct probe_point *concatenate(const struct probe_point *head,
				       const struct probe_point *tail)
{
	struct probe_point *point = arena_new(struct probe_point);

	*point = (struct probe_point){ .optional = tail->optional,
				       .sufficient = tail->sufficient,
				       .from_braces = head->from_braces || tail->from_braces,
				       .condition = tail->condition,
				       .span = head->span };
	vector_each(component, &head->components)
		vector_push(&point->components, *component);
	vector_each(component, &tail->components)
		vector_push(&point->components, *component);
	if (!point->from_braces && tail->span.source == head->span.source &&
	    tail->span.origin == head->span.origin && tail->span.offset > head->span.offset)
		point->span.length = tail->span.offset + tail->span.length - head->span.offset;
	return point;
}

point_list extend_points(struct parser *parser, point_list heads, point_list tails)
{
	point_list points = { 0 };

	vector_each(head, &heads) {
		if ((*head)->optional || (*head)->condition)
			refuse_early_qualifier(*head);
		vector_each(tail, &tails) {
			if (parser->point_steps > MAX_POINT_STEPS)
				return tails;
			vector_push(&points, concatenate(*head, *tail));
			parser->point_steps += points.items[points.count - 1]->components.count;
			if (parser->point_steps > MAX_POINT_STEPS)
				refuse_syntax(
					"too-large", (*head)->span,
					"the probe points have more than a million components",
					"each pair of braces multiplies the number of points");
		}
	}
	return points;
}

point_list qualify_points(point_list points, const struct token *mark, struct node *condition)
{
	vector_each(each, &points) {
		struct probe_point *point = *each;

		if ((mark && point->optional) || (condition && point->condition))
			refuse_early_qualifier(point);
		point->optional |= mark != NULL;
		point->sufficient |= mark && mark->kind == '!';
		if (condition)
			point->condition = condition;
	}
	return points;
}

/* After "+=" the alias has an empty epilogue, which add_probe() replaces with the body. */
struct probe *name_alias(struct probe *alias, point_list names, const struct token *sign)
{
	if (names.count > 1)
		refuse_syntax(
			"alias-name", names.items[1]->span, "only one name can stand before '='",
			"to give an alias two names, write: probe first = second = POINT { ... }");
	else if (names.items[0]->optional)
		refuse_syntax("alias-name", names.items[0]->span,
			      "the name of an alias cannot be optional",
			      "put '?' or '!' after the points that it stands for");
	if (sign->kind == TOKEN_ADD_ASSIGN)
		alias->epilogue = node_new(NODE_BLOCK, sign->span, 0);
	vector_push(&alias->names, names.items[0]);
	return alias;
}

void add_probe(struct parser *parser, const struct token *keyword, struct probe *probe,
	       point_list points, struct node *body, struct node *second_body)
{
	if (probe->epilogue && second_body)
		refuse_syntax("syntax", second_body->span, "an alias with '+=' has only one block",
			      "write '=' to give it a prologue and an epilogue");
	probe->span = keyword->span;
	probe->points = points;
	probe->body = probe->epilogue ? NULL : body;
	probe->epilogue = probe->epilogue ? body : second_body;
	if (probe->names.count)
		vector_push(&parser->script->aliases, probe);
	else
		vector_push(&parser->script->probes, probe);
}

void add_global(struct parser *parser, bool is_private, const struct token *name, bool wraps,
		const struct node *size, struct node *initial)
{
	struct global *global = arena_new(struct global);

	*global = (struct global){ .name = token_text(name),
				   .initial = initial,
				   .size = size ? size->number : 0,
				   .wraps = wraps,
				   .is_private = is_private,
				   .span = name->span };

	const struct global *earlier = name_table_get(&parser->globals, global->name);

	if (earlier)
		diagnostic_report(diagnostic_note(
			diagnostic_new(PARSE_ERROR, "duplicate-global", global->span,
				       "global '%s' is declared twice", global->name),
			earlier->span, "this is the first declaration"));
	if (size && (size->number < 1 || size->number > INT_MAX))
		refuse_syntax("array-size", size->span,
			      "an array's size must be from 1 to 2147483647",
			      "without a size, the array grows as needed");
	if (size && initial)
		refuse_syntax("array-initializer", initial->span,
			      "an array cannot have an initial value", "fill it in a begin probe");
	name_table_put(&parser->globals, global->name, global);
	vector_push(&parser->script->globals, global);
}

bool last_global_is_private(const struct parser *parser)
{
	return parser->script->globals.items[parser->script->globals.count - 1]->is_private;
}

struct function *add_parameter(struct function *function, struct parameter parameter)
{
	if (function->parameters.count == MAX_PARAMETERS) {
		refuse_syntax("too-large", parameter.span, "a function has at most 1000 parameters",
			      NULL);
		return function;
	}
	vector_each(earlier, &function->parameters)
		if (!strcmp(earlier->name, parameter.name))
			refuse_syntax(
				"duplicate-parameter", parameter.span,
				arena_printf("there are two parameters named '%s'", parameter.name),
				"rename one of them");
	vector_push(&function->parameters, parameter);
	return function;
}

int64_t checked_priority(const struct node *priority)
{
	if (priority->number < 1)
		refuse_syntax("function-priority", priority->span, "a priority must be 1 or more",
			      "overloads are tried from the lowest number up");
	return priority->number;
}

void add_function(struct parser *parser, struct function *function, bool is_private,
		  const struct token *name, enum value_type type, int64_t priority,
		  struct node *body)
{
	function->name = token_text(name);
	function->type = type;
	function->priority = priority;
	function->is_private = is_private;
	function->body = body;
	function->span = name->span;
	vector_push(&parser->script->functions, function);
}
