// SPDX-License-Identifier: GPL-2.0-or-later
/* Values as text: the "$" and "$$" suffixes, $$parms, $$locals, $$vars and $$return. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <spile/location.h>
#include <spile/strings.h>

#include "lib/util/buffer.h"
#include "translator/variables/common_shape.h"
#include "translator/variables/enumerators.h"
#include "translator/variables/variables.h"

#define DEEPEST_RECORD 32
#define ARGUMENTS_PER_CALL 16

/* Gathers a format and its arguments, and joins calls of sprintf() as they fill. */
struct printer {
	struct lowering *lowering;
	struct span span;
	struct buffer format;
	node_list arguments;
	struct node *text;
	/* Plain text is an argument too, so that sites with other names can share one handler. */
	bool passes_text;
	struct buffer pending_text;
	bool is_pattern;    /* the pending text is one for __located_text() */
	size_t string_size; /* MAXSTRINGLEN, which a pattern must not be cut to */
	long room; /* nothing is made once even the shortest text would not fit in a string */
};

static struct printer printer_new(struct lowering *lowering, struct span span)
{
	struct printer printer = { lowering, span, .string_size = SP_DEFAULT_STRING_SIZE };

	vector_each(define, &lowering->session->options.defines)
		if (!strncmp(*define, "MAXSTRINGLEN=", 13))
			printer.string_size = strtoul(*define + 13, NULL, 0);
	printer.room = (long)MAX(printer.string_size, SP_DEFAULT_STRING_SIZE);
	return printer;
}

/* For a part of the text that is chosen at run time. */
static struct printer printer_within(const struct printer *outer)
{
	return (struct printer){ outer->lowering, outer->span, .room = outer->room };
}

static void flush(struct printer *printer)
{
	struct node *format =
		node_string(printer->span, arena_strdup(buffer_text(&printer->format)));
	struct node *call = node_call(printer->span, "sprintf", 1, format);

	vector_each(argument, &printer->arguments)
		vector_push(&call->kids, *argument);
	printer->text = printer->text
				? node_binary(printer->span, OP_CONCATENATE, printer->text, call)
				: call;
	printer->arguments = (node_list){ 0 };
	buffer_free(&printer->format);
}

static void add_argument(struct printer *printer, const char *conversion, struct node *argument)
{
	buffer_puts(&printer->format, conversion);
	vector_push(&printer->arguments, argument);
	if (printer->arguments.count == ARGUMENTS_PER_CALL)
		flush(printer);
}

static struct node *take_pending_text(struct printer *printer)
{
	struct node *text =
		node_string(printer->span, arena_strdup(buffer_text(&printer->pending_text)));

	if (printer->is_pattern)
		text = node_call(printer->span, "__located_text", 1, text);
	printer->is_pattern = false;
	buffer_free(&printer->pending_text);
	return text;
}

static void pass_pending_text(struct printer *printer)
{
	if (printer->passes_text)
		add_argument(printer, "%s", take_pending_text(printer));
}

static struct node *finish(struct printer *printer)
{
	if (printer->is_pattern && !printer->text && !printer->arguments.count)
		return take_pending_text(printer);
	pass_pending_text(printer);
	if (printer->format.length || !printer->text)
		flush(printer);
	return printer->text;
}

static bool fits_in_pattern(const struct printer *printer, const char *text)
{
	return printer->pending_text.length + strlen(text) < printer->string_size;
}

static void put(struct printer *printer, const char *text)
{
	struct buffer *to = printer->passes_text ? &printer->pending_text : &printer->format;

	if (printer->is_pattern &&
	    (strchr(text, SP_LOCATION_MARK) || !fits_in_pattern(printer, text)))
		pass_pending_text(printer);
	for (; *text; text++, printer->room--) {
		if (*text == '%' && !printer->passes_text)
			buffer_putc(to, '%');
		buffer_putc(to, *text);
	}
}

static void put_converted(struct printer *printer, const char *conversion, struct node *argument)
{
	if (tree_problem(argument)) {
		put(printer, "?");
		return;
	}
	pass_pending_text(printer);
	add_argument(printer, conversion, argument);
	printer->room--;
}

static void put_hexadecimal(struct printer *printer, struct node *number)
{
	struct node *shaped = in_common_shape(number);
	const char *pattern = printer->passes_text ? common_shape_pattern(shaped) : NULL;

	if (!pattern || !fits_in_pattern(printer, pattern) ||
	    (!printer->is_pattern &&
	     strchr(buffer_text(&printer->pending_text), SP_LOCATION_MARK))) {
		put_converted(printer, "0x%x", shaped);
		return;
	}
	buffer_puts(&printer->pending_text, pattern);
	printer->is_pattern = true;
	printer->room--;
}

static void put_float(struct printer *printer, struct value value)
{
	int digits = ctype_size(value.type) == 4 ? 7 : 15;

	value.is_raw_float = false;
	put_converted(printer, "%s",
		      node_call(printer->span, "__float_text", 2, value_read(value),
				node_number(printer->span, digits)));
}

/* The size of the wide characters that it points to or holds in user space, or 0. */
static uint64_t wide_character_size(const struct value *value)
{
	const struct ctype *type = ctype_resolve(value->type)->target;

	while (!type->is_wide_character &&
	       (type->kind == CTYPE_TYPEDEF || type->kind == CTYPE_QUALIFIED))
		type = type->target;
	return type->is_wide_character && value->in_user_space ? ctype_size(type) : 0;
}

static bool holds_text(const struct value *value)
{
	return ctype_resolve(ctype_resolve(value->type)->target)->is_character ||
	       wide_character_size(value);
}

/* `limit` is the size of the array that holds it, or 0. */
static void put_string(struct printer *printer, struct value value, uint64_t limit)
{
	struct span span = printer->span;
	uint64_t unit = wide_character_size(&value);

	if (unit)
		put_converted(printer, "%s",
			      node_call(span,
					unit == 2 ? "user_string_quoted_utf16"
						  : "user_string_quoted_utf32",
					1, value_read(value)));
	else
		put_converted(printer, "%s",
			      node_call(span, "__shown_string", 3,
					node_number(span, value.in_user_space), value_read(value),
					node_number(span, (int64_t)limit)));
}

static void put_value(struct printer *printer, struct value value, int levels);

/* Shows nothing unless the record holds that variant. Its payload is part of the same level. */
static void put_variant(struct printer *printer, struct value record,
			const struct ctype_member *member, const char *separator, int levels)
{
	struct printer inner = printer_within(printer);
	struct node *holds = value_holds_variant(record, member);

	put(&inner, arena_printf("%s.%s=", separator, member->name));
	if (tree_problem(holds))
		put(&inner, "?");
	else
		put_value(&inner, value_field(record, member), levels);
	printer->room = inner.room;
	put_converted(printer, "%s",
		      tree_problem(holds)
			      ? finish(&inner)
			      : tree_choose(holds, finish(&inner), node_string(printer->span, "")));
}

/* Its own members come first, and then those that it inherits. */
static void put_members(struct printer *printer, struct value record, int levels,
			const char **separator, int depth)
{
	const ctype_member_list *members = ctype_members(ctype_resolve(record.type));

	vector_each(member, members) {
		const struct ctype *member_type = ctype_resolve(member->type);

		/* Neither a vtable pointer nor padding is the programmer's. */
		if (printer->room < 0 || member->is_base ||
		    (member->name ? !strncmp(member->name, "_vptr", 5)
				  : !ctype_is_record(member_type)))
			continue;
		if (member->variant && member->name) {
			put_variant(printer, record, member, *separator, levels);
			continue;
		}
		put(printer, *separator);
		if (member->name)
			put(printer, arena_printf(".%s=", member->name));
		else
			put(printer, member_type->kind == CTYPE_UNION ? "<union>=" : "<class>=");
		put_value(printer, value_field(record, member), levels - 1);
		*separator = ", ";
	}
	vector_each(member, members)
		if (member->is_base && depth < DEEPEST_RECORD)
			put_members(printer, value_field(record, member), levels, separator,
				    depth + 1);
}

static void put_record(struct printer *printer, struct value record, int levels)
{
	const char *separator = "";

	put(printer, ctype_resolve(record.type)->is_incomplete ? "{..." : "{");
	put_members(printer, record, levels, &separator, 0);
	put(printer, printer->room < 0 ? "...}" : "}");
}

static void put_array(struct printer *printer, struct value array, int levels)
{
	const struct ctype *type = ctype_resolve(array.type);

	if (holds_text(&array) && value_address_node(&array)) {
		put_string(printer, array, type->count);
	} else if (levels < 1 || type->is_incomplete) {
		put(printer, "[...]");
	} else {
		put(printer, "[");
		put_value(printer, value_element(array, NULL), levels - 1);
		put(printer, type->count > 1 ? ", ...]" : "]");
	}
}

/* Records and arrays are opened to a depth of `levels`. */
static void put_value(struct printer *printer, struct value value, int levels)
{
	const struct ctype *type = ctype_resolve(value.type);

	if (type->kind == CTYPE_REFERENCE) {
		value.type = ctype_pointer_to(type->target, type->info);
		put_converted(printer, "%p", value_read(value));
	} else if (value.problem || value_is_optimised_out(&value)) {
		put(printer, "?");
	} else if (ctype_is_record(type) && levels < 1) {
		put(printer, "{...}");
	} else if (ctype_is_record(type)) {
		put_record(printer, value, levels);
	} else if (type->kind == CTYPE_ARRAY) {
		put_array(printer, value, levels);
	} else if (type->kind == CTYPE_FLOAT) {
		put_float(printer, value);
	} else if (type->kind == CTYPE_POINTER && holds_text(&value)) {
		put_string(printer, value, 0);
	} else if (type->kind == CTYPE_POINTER) {
		put_converted(printer, "%p", value_read(value));
	} else if (type->is_symbolic) {
		put_converted(printer, "%s",
			      enumerator_name(printer->lowering, type, value_read(value)));
	} else if (type->is_character && !value.bit_size) {
		put_converted(printer, "'%#c'", value_read(value));
	} else {
		put_converted(printer, type->is_signed ? "%i" : "%u", value_read(value));
	}
}

/* A pointer that is asked for shows what it points to, where that can be shown. */
static struct value subject_of(struct value value)
{
	const struct ctype *target;

	value = value_referent(value);
	if (value.problem || ctype_resolve(value.type)->kind != CTYPE_POINTER)
		return value;
	target = ctype_resolve(ctype_resolve(value.type)->target);
	if (target->kind == CTYPE_VOID || target->kind == CTYPE_FUNCTION || holds_text(&value))
		return value;
	return value_pointee(value);
}

static struct node *unguarded_text(struct lowering *lowering, struct value value, int depth)
{
	struct printer printer = printer_new(lowering, value.span);
	struct span span = value.span;
	struct node *address, *text;

	if (!value.type && !value.problem)
		return node_call(span, "sprint", 1, value_read(value));
	value = subject_of(value);
	if (value.problem || value_is_optimised_out(&value))
		return value_read(value);
	address = lowering_pin(lowering, &value);
	put_value(&printer, value, depth > 1 ? DEEPEST_RECORD : 1);
	text = finish(&printer);
	if (!address)
		return text;
	/* A null or stale pointer does not stop the script. */
	if (value.is_per_cpu)
		address = node_call(span, "__this_cpu", 1, address);
	return tree_choose(node_call(span, "__is_readable", 3,
				     node_number(span, value.in_user_space), address,
				     node_number(span, (int64_t)ctype_size(value.type))),
			   text, node_string(span, "ERROR"));
}

/* `text`, or "?" at the times when a value with that guard does not exist. */
static struct node *guard_text(struct guard guard, struct node *text)
{
	if (!guard.condition || text->kind == NODE_INVALID)
		return text;
	return tree_choose(with_common_loads(node_clone(guard.condition)), text,
			   node_string(text->span, "?"));
}

struct node *pretty_value(struct lowering *lowering, struct value value, int depth)
{
	struct guard guard = value.guard;

	value.guard = (struct guard){ 0 };
	return guard_text(guard, unguarded_text(lowering, value, depth));
}

unsigned int roles_of_group(const char *name)
{
	if (!strcmp(name, "$$vars"))
		return ROLE_PARAMETER | ROLE_LOCAL;
	if (!strcmp(name, "$$parms"))
		return ROLE_PARAMETER;
	if (!strcmp(name, "$$locals"))
		return ROLE_LOCAL;
	return strcmp(name, "$$return") ? 0 : ROLE_RESULT;
}

static void put_briefly(struct printer *printer, struct value value)
{
	const struct ctype *type = value.type ? ctype_resolve(value.type) : &ctype_void;

	if (value.guard.condition) {
		struct printer inner = printer_within(printer);
		struct guard guard = value.guard;

		value.guard = (struct guard){ 0 };
		put_briefly(&inner, value);
		put_converted(printer, "%s", guard_text(guard, finish(&inner)));
	} else if (value.provided && value.provided->type_text &&
		   !strcmp(value.provided->type_text, "string"))
		put_converted(printer, "%s", value_read(value));
	else if (type->kind == CTYPE_ARRAY)
		put(printer, "[...]");
	else if (ctype_is_record(type) || (type->kind == CTYPE_FLOAT && !value.is_raw_float) ||
		 type->kind == CTYPE_REFERENCE)
		put_value(printer, value, 0);
	else
		put_hexadecimal(printer, value_read(value));
}

struct node *pretty_group(struct lowering *lowering, const struct node *group, int depth)
{
	const struct scope *scope = lowering_scope(lowering);
	struct value origin = lowering_origin(lowering, group, group->text);
	struct printer printer = printer_new(lowering, group->span);
	variable_list variables = variables_of(scope);
	const char *separator = "";

	if (!scope)
		return value_read(value_fail(
			origin, "unknown-variable", "%s has no $variables for %s",
			lowering->site ? lowering->site->name : "this function", group->text));
	printer.passes_text = true;
	vector_each(variable, &variables) {
		struct value value;

		if (!(variable->role & roles_of_group(group->text)) || printer.room < 0)
			continue;
		value = lower_known_variable(lowering, origin, scope, variable);
		/* SystemTap keeps the "$" of a marker's arguments. */
		put(&printer, arena_printf("%s%s=", separator,
					   variable->provided && variable->provided->operand
						   ? value.name
						   : variable->name));
		if (depth)
			put_converted(&printer, "%s", pretty_value(lowering, value, depth));
		else
			put_briefly(&printer, value);
		separator = " ";
	}
	return finish(&printer);
}
