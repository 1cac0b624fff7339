// SPDX-License-Identifier: GPL-2.0-or-later
/* Values as text: the "$" and "$$" suffixes, and $$parms and its kin. */
#include <stdlib.h>
#include <string.h>

#include "lib/util/buffer.h"
#include "translator/variables/lowering.h"
#include "translator/variables/variables.h"

#define DEFAULT_STRING_SIZE 512
#define DEEPEST_RECORD 32
#define ARGUMENTS_PER_CALL 16

/* Gathers a format and its arguments, and joins calls of sprintf() as they fill. */
struct printer {
	struct lowering *lowering;
	struct span span;
	struct buffer format;
	node_list arguments;
	struct node *text;
	long room; /* nothing is made once even the shortest text would not fit in a string */
};

static struct printer printer_new(struct lowering *lowering, struct span span)
{
	struct printer printer = { lowering, span, .room = DEFAULT_STRING_SIZE };

	vector_each(define, &lowering->session->options.defines)
		if (!strncmp(*define, "MAXSTRINGLEN=", 13) &&
		    strtol(*define + 13, NULL, 0) > printer.room)
			printer.room = strtol(*define + 13, NULL, 0);
	return printer;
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

static struct node *finish(struct printer *printer)
{
	if (printer->format.length || !printer->text)
		flush(printer);
	return printer->text;
}

static void put(struct printer *printer, const char *text)
{
	for (; *text; text++, printer->room--) {
		if (*text == '%')
			buffer_putc(&printer->format, '%');
		buffer_putc(&printer->format, *text);
	}
}

static void put_converted(struct printer *printer, const char *conversion, struct node *argument)
{
	if (tree_problem(argument)) {
		put(printer, "?");
		return;
	}
	buffer_puts(&printer->format, conversion);
	vector_push(&printer->arguments, argument);
	printer->room--;
	if (printer->arguments.count == ARGUMENTS_PER_CALL)
		flush(printer);
}

static void put_float(struct printer *printer, struct value value)
{
	int digits = ctype_size(value.type) == 4 ? 7 : 15;

	put_converted(printer, "%s",
		      node_call(printer->span, "__float_text", 2, value_read(value),
				node_number(printer->span, digits)));
}

static bool holds_characters(const struct ctype *type)
{
	return ctype_resolve(type->target)->is_character;
}

/* `limit` is the size of the array that holds it, or 0. */
static void put_string(struct printer *printer, struct value value, uint64_t limit)
{
	struct span span = printer->span;

	put_converted(printer, "%s",
		      node_call(span, "__shown_string", 3, node_number(span, value.in_user_space),
				value_read(value), node_number(span, (int64_t)limit)));
}

static void put_value(struct printer *printer, struct value value, int levels);

static void put_record(struct printer *printer, struct value record, int levels)
{
	const struct ctype *type = ctype_resolve(record.type);
	const char *separator = "";

	put(printer, type->is_incomplete ? "{..." : "{");
	vector_each(member, ctype_members(type)) {
		const struct ctype *member_type = ctype_resolve(member->type);

		/* Neither a vtable pointer nor padding is the programmer's. */
		if (printer->room < 0 || (member->name ? !strncmp(member->name, "_vptr", 5)
						       : !ctype_is_record(member_type)))
			continue;
		put(printer, separator);
		if (member->name)
			put(printer, arena_printf(".%s=", member->name));
		else
			put(printer, member_type->kind == CTYPE_UNION ? "<union>=" : "<class>=");
		put_value(printer, value_field(record, member), levels - 1);
		separator = ", ";
	}
	put(printer, "}");
}

static void put_array(struct printer *printer, struct value array, int levels)
{
	const struct ctype *type = ctype_resolve(array.type);

	if (holds_characters(type) && value_address_node(&array)) {
		put_string(printer, array, type->count);
	} else if (levels < 1 || type->is_incomplete) {
		put(printer, "[...]");
	} else {
		put(printer, "[");
		put_value(printer, value_element(array, node_number(printer->span, 0)), levels - 1);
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
	} else if (type->kind == CTYPE_POINTER && holds_characters(type)) {
		put_string(printer, value, 0);
	} else if (type->kind == CTYPE_POINTER) {
		put_converted(printer, "%p", value_read(value));
	} else if (type->is_character && !value.bit_size) {
		put_converted(printer, "'%#c'", value_read(value));
	} else {
		put_converted(printer, type->is_signed ? "%i" : "%u", value_read(value));
	}
}

/* A pointer that is asked for shows what it points to, where that can be shown. */
static struct value subject_of(struct value value)
{
	const struct ctype *type, *target;

	value = value_referent(value);
	if (value.problem || ctype_resolve(value.type)->kind != CTYPE_POINTER)
		return value;
	type = ctype_resolve(value.type);
	target = ctype_resolve(type->target);
	if (target->kind == CTYPE_VOID || target->kind == CTYPE_FUNCTION || holds_characters(type))
		return value;
	return value_pointee(value);
}

struct node *pretty_value(struct lowering *lowering, struct value value, int depth)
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

	if (value.provided && value.provided->type_text &&
	    !strcmp(value.provided->type_text, "string"))
		put_converted(printer, "%s", value_read(value));
	else if (type->kind == CTYPE_ARRAY)
		put(printer, "[...]");
	else if (ctype_is_record(type) || type->kind == CTYPE_FLOAT ||
		 type->kind == CTYPE_REFERENCE)
		put_value(printer, value, 0);
	else
		put_converted(printer, "0x%x", value_read(value));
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
