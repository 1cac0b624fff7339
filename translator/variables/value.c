// SPDX-License-Identifier: GPL-2.0-or-later
/* Steps from a value to its members, elements and pointees. */
#include "translator/variables/value.h"

#include <string.h>

#include "lib/util/buffer.h"
#include "translator/abi.h"

#define DEEPEST_MEMBER 64
#define MEMBERS_IN_HINT 12

static struct value with_piece(struct value origin, const struct ctype *type, enum piece_kind kind,
			       struct node *node)
{
	struct value value = { .span = origin.span,
			       .name = origin.name,
			       .type = type,
			       .in_user_space = origin.in_user_space,
			       .ignores_faults = origin.ignores_faults,
			       .place = origin.place,
			       .problem = origin.problem };

	if (type && node->kind == NODE_INVALID)
		value.problem = node->problem;
	vector_push(&value.pieces, (struct piece){ kind, PIECE_WHOLE, .node = node });
	return value;
}

struct value value_of_node(struct node *node)
{
	struct value origin = { .span = node->span, .name = "the value" };

	if (node->kind == NODE_NAME)
		origin.name = node->text;
	else if (node->kind == NODE_CALL)
		origin.name = arena_printf("%s()", node->text);
	else if (node->kind == NODE_INVALID)
		origin.problem = node->problem;
	return with_piece(origin, NULL, PIECE_COMPUTED, node);
}

struct value value_computed(struct value origin, const struct ctype *type, struct node *node)
{
	return with_piece(origin, type, PIECE_COMPUTED, node);
}

struct value value_in_memory(struct value origin, const struct ctype *type, struct node *address)
{
	return with_piece(origin, type, PIECE_MEMORY, address);
}

struct value value_fail(struct value origin, const char *tag, const char *format, ...)
{
	va_list arguments;

	if (origin.problem)
		return origin;
	va_start(arguments, format);
	origin.problem = diagnostic_new(SEMANTIC_ERROR, tag, origin.span, "%s",
					arena_vprintf(format, arguments));
	va_end(arguments);
	return origin;
}

struct value value_pointee(struct value pointer)
{
	const struct ctype *target = ctype_resolve(pointer.type)->target;
	uint64_t start = 0;

	vector_each(piece, &pointer.pieces) {
		if (piece->kind == PIECE_POINTER && start == pointer.bit_offset) {
			struct value pointee = *piece->pointee;

			pointee.type = target;
			pointee.name = pointer.name;
			pointee.span = pointer.span;
			return pointee;
		}
		start += piece->bit_size;
	}
	pointer.type = ctype_integer((unsigned int)ctype_size(pointer.type), false);
	return value_in_memory(pointer, target, value_read(pointer));
}

struct value value_referent(struct value value)
{
	if (value.problem || !value.type || ctype_resolve(value.type)->kind != CTYPE_REFERENCE)
		return value;
	return value_pointee(value);
}

static struct value virtual_base(struct value record, const struct ctype_member *base)
{
	unsigned int word_size = base->type->info->abi->word_size;
	struct node *address = value_address_node(&record), *vtable, *offset;

	if (!address)
		return value_fail(record, "no-address", "%s is not in memory", record.name);
	vtable = value_read(value_in_memory(record, ctype_integer(word_size, false), address));
	offset = value_read(value_in_memory(record, ctype_integer(word_size, true),
					    tree_offset(vtable, -base->vtable_slot)));
	return value_in_memory(record, base->type,
			       node_binary(record.span, OP_ADD, address, offset));
}

struct value value_field(struct value record, const struct ctype_member *member)
{
	if (member->has_computed_offset)
		return value_fail(
			record, "unsupported-location",
			"%s->%s lies at an offset that the program computes, which is not supported",
			record.name, member->name ?: "");
	if (member->vtable_slot)
		return virtual_base(record, member);
	record.type = member->type;
	record.bit_offset += member->bit_offset;
	record.bit_size = member->bit_size;
	record.provided = NULL;
	record.descriptor = NULL;
	return record;
}

static struct node *has_discriminant(struct value record, const struct ctype_member *member)
{
	struct value discriminant = value_field(record, member->variant->discriminant);
	unsigned int width =
		discriminant.bit_size ?: (unsigned int)ctype_size(discriminant.type) * 8;
	struct node *difference =
		tree_operate(value_read(discriminant), OP_BIT_XOR, member->variant->value);

	return node_binary(record.span, OP_EQUAL, tree_bits(difference, 0, width, false),
			   node_number(record.span, 0));
}

struct node *value_holds_variant(struct value record, const struct ctype_member *member)
{
	struct node *holds = node_number(record.span, 1);

	if (!member->variant->discriminant)
		return value_read(value_fail(record, "unsupported-type",
					     "the variants of %s cannot be told apart",
					     record.name));
	if (!member->variant->is_default)
		return has_discriminant(record, member);
	vector_each(other, ctype_members(ctype_resolve(record.type)))
		if (other->variant && !other->variant->is_default &&
		    other->variant->discriminant == member->variant->discriminant)
			holds = node_binary(
				record.span, OP_AND, holds,
				tree_operate(has_discriminant(record, other), OP_BIT_XOR, 1));
	return holds;
}

/* As value_field(), but a member of a variant exists only while the record holds that variant. */
static struct value checked_field(struct value record, const struct ctype_member *member)
{
	struct value field = value_field(record, member);
	struct node *holds = member->variant ? value_holds_variant(record, member) : NULL;

	if (holds && !tree_problem(holds))
		value_add_guard(
			&field,
			(struct guard){
				holds,
				.complaint =
					"belongs to another variant than the one that is held" });
	return field;
}

/* A record's own members hide those of its anonymous members and base classes. */
static bool find_member(struct value *record, const char *name, string_list *seen, int depth)
{
	const ctype_member_list *members = ctype_members(ctype_resolve(record->type));

	vector_each(member, members) {
		if (!member->name)
			continue;
		if (!strcmp(member->name, name)) {
			*record = checked_field(*record, member);
			return true;
		}
		vector_push(seen, member->name);
	}
	vector_each(member, members) {
		struct value inner;

		if (member->name || depth > DEEPEST_MEMBER ||
		    !ctype_is_record(ctype_resolve(member->type)))
			continue;
		inner = value_field(*record, member);
		if (find_member(&inner, name, seen, depth + 1)) {
			*record = inner;
			return true;
		}
	}
	return false;
}

void hint_at_names(struct diagnostic *problem, const char *name, const string_list *names,
		   const char *prefix)
{
	AUTO_BUFFER struct buffer list = { 0 };
	const char *near = nearest_name(name, names);

	for (size_t i = 0; i < names->count && i < MEMBERS_IN_HINT; i++)
		buffer_printf(&list, "%s%s%s", i ? ", " : "", prefix, names->items[i]);
	if (near)
		diagnostic_hint(problem, "did you mean %s%s?", prefix, near);
	else if (names->count)
		diagnostic_hint(problem, "the choices are %s%s", buffer_text(&list),
				names->count > MEMBERS_IN_HINT ? " and more" : "");
}

struct value value_fail_untyped(struct value value)
{
	value = value_fail(value, "untyped-value", "the type that %s points to is not known",
			   value.name);
	diagnostic_hint(value.problem, "name it with @cast(POINTER, \"TYPE\")");
	return value;
}

struct value value_member(struct value value, const char *name)
{
	const struct ctype *declared = value.type, *type;
	string_list seen = { 0 };

	while (!value.problem && value.type && !ctype_is_record(ctype_resolve(value.type))) {
		type = ctype_resolve(value.type);
		if (type->kind == CTYPE_POINTER || type->kind == CTYPE_REFERENCE)
			value = value_pointee(value);
		else if (type->kind == CTYPE_ARRAY)
			value = value_element(value, NULL);
		else if (type->kind == CTYPE_VOID)
			return value_fail_untyped(value);
		else
			return value_fail(value, "not-a-record",
					  "%s has no members: its type is %s", value.name,
					  ctype_text(declared));
	}
	if (value.problem)
		return value;
	if (!value.type)
		return value_fail_untyped(value);
	type = ctype_resolve(value.type);
	if (type->is_incomplete) {
		value = value_fail(value, "incomplete-type", "%s is declared in %s but not defined",
				   ctype_text(type), type->info->name);
		diagnostic_hint(value.problem,
				"say where it is with @cast(POINTER, \"%s\", \"MODULE\")",
				type->name ?: "TYPE");
	} else if (find_member(&value, name, &seen, 0)) {
		value.name = arena_printf("%s->%s", value.name, name);
	} else {
		value = value_fail(value, "unknown-member", "%s has no member '%s'",
				   ctype_text(value.type), name);
		hint_at_names(value.problem, name, &seen, "->");
	}
	return value;
}

void value_add_guard(struct value *value, struct guard guard)
{
	if (value->guard.condition)
		guard.condition = node_binary(value->span, OP_AND,
					      node_clone(value->guard.condition), guard.condition);
	guard.is_doubtful |= value->guard.is_doubtful;
	value->guard = guard;
}

struct node *value_guarded(const struct value *value, struct node *node)
{
	struct span span = value->span;

	if (!value->guard.condition || node->kind == NODE_INVALID)
		return node;
	return tree_choose(
		node_clone(value->guard.condition), node,
		value->ignores_faults
			? node_number(span, 0)
			: node_call(span, "__unavailable", 1,
				    node_string(span, arena_printf("%s %s", value->name,
								   value->guard.complaint))));
}

struct node *value_address_node(const struct value *value)
{
	uint64_t offset = value->bit_offset;

	vector_each(piece, &value->pieces) {
		if (offset >= piece->bit_size) {
			offset -= piece->bit_size;
			continue;
		}
		if (piece->kind != PIECE_MEMORY ||
		    (!value->bit_size && ctype_size(value->type) * 8 > piece->bit_size - offset))
			return NULL;
		return value_guarded(value, tree_offset(node_clone(piece->node), offset / 8));
	}
	return NULL;
}

struct value value_address(struct value value)
{
	struct node *address;

	if (value.is_cast)
		return value;
	value = value_array_data(value_referent(value));
	if (value.problem)
		return value;
	if (!value.type)
		return value_fail(value, "no-address",
				  "'&' applies only to the target's variables and their members");
	if (value.bit_size)
		return value_fail(value, "no-address", "%s is a bit-field, which has no address",
				  value.name);
	if (value_is_optimised_out(&value))
		return value_of_node(value_read(value));
	address = value_address_node(&value);
	if (!address)
		return value_fail(value, "no-address",
				  "%s is not in memory here, so it has no address", value.name);
	value.name = arena_printf("(&%s)", value.name);
	/* The address of the data no longer leads to the descriptor. */
	while (value.descriptor && ctype_resolve(value.type)->kind == CTYPE_ARRAY)
		value.type = ctype_resolve(value.type)->target;
	return value_computed(value, ctype_pointer_to(value.type, NULL), address);
}
