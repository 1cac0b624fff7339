// SPDX-License-Identifier: GPL-2.0-or-later
/* Literals, variables and operators. */
#include <string.h>

#include "translator/emit/emitter.h"

#define LONGEST_EXPRESSION 200 /* characters; a longer one is computed in steps */
#define UNSCOPED_VALUES 12

struct c_value number_value(int64_t number)
{
	return (struct c_value){ .code = c_number(number),
				 .type = TYPE_LONG,
				 .is_compound = number < 0,
				 .is_int = number >= -INT32_MAX && number <= INT32_MAX,
				 .is_constant = true,
				 .is_name = true };
}

const char *operand(struct c_value value)
{
	return value.is_compound ? arena_printf("(%s)", value.code) : value.code;
}

size_t literal_length(const struct emitter *emitter, const struct node *string)
{
	size_t room = emitter->program->limits.string_size - 1, length = strlen(string->text);

	if (length <= room)
		return length;
	diagnostic_report(
		diagnostic_hint(diagnostic_new(WARNING, "long-string", string->span,
					       "this string is truncated to %zu bytes", room),
				"raise -DMAXSTRINGLEN"));
	return room;
}

const char *literal_text(const struct emitter *emitter, const struct node *string)
{
	return c_string(arena_strndup(string->text, literal_length(emitter, string)));
}

static struct c_value constant_value(const char *code, enum value_type type)
{
	return (struct c_value){ .code = code, .type = type, .is_constant = true, .is_name = true };
}

struct c_value default_value(enum value_type type)
{
	return type == TYPE_STRING ? constant_value("SP_EMPTY", type) : number_value(0);
}

static struct c_value emit_literal(const struct emitter *emitter, const struct node *node)
{
	const struct column *column = node->meaning;
	enum value_type type = node->kind == NODE_STRING ? TYPE_STRING : TYPE_LONG;

	if (column)
		return constant_value(arena_printf("point->value_%zu", column->index), type);
	if (type == TYPE_LONG)
		return number_value(node->number);
	return constant_value(arena_printf("SP_TEXT(%s)", literal_text(emitter, node)), type);
}

struct c_value read_variable(struct emitter *emitter, const struct variable *variable)
{
	struct c_value value = { .type = slot_type(&variable->value), .is_name = true };

	if (!variable->global && !variable->writes && !variable->is_parameter)
		return default_value(value.type);
	value.code = variable_code(emitter, variable);
	if (!variable->writes)
		return value;
	value.spoilt_by = variable->global ? EFFECT_WRITES_GLOBALS : EFFECT_WRITES_LOCALS;
	if (!variable->global && value.type == TYPE_STRING)
		value.code = arena_printf("%s.value", value.code);
	return value;
}

value_list emit_values(struct emitter *emitter, const struct node *node, size_t first,
		       const struct node *last)
{
	node_list nodes = { 0 };
	value_list values = { 0 };
	unsigned int *later_effects;

	for (size_t i = first; i < node->kids.count; i++)
		vector_push(&nodes, kid(node, i));
	if (last)
		vector_push(&nodes, (struct node *)last);
	later_effects = arena_alloc((nodes.count + 1) * sizeof(*later_effects));
	for (size_t i = nodes.count; i > 1; i--)
		later_effects[i - 2] =
			later_effects[i - 1] | tree_effects(emitter->program, nodes.items[i - 1]);
	for (size_t i = 0; i < nodes.count; i++) {
		struct c_value value = emit_value(emitter, nodes.items[i]);

		vector_push(&values,
			    value.spoilt_by & later_effects[i] ? pin(emitter, value) : value);
	}
	return values;
}

struct c_value pack_values(struct emitter *emitter, const value_list *values, size_t count)
{
	AUTO_BUFFER struct buffer list = { 0 };
	struct c_value packed = { .code = "0" };

	for (size_t i = 0; i < count; i++) {
		const struct c_value *value = &values->items[i];

		buffer_printf(&list, "%s{ .%s = %s }", i ? ", " : "",
			      value->type == TYPE_STRING ? "text" : "number", value->code);
		packed.spoilt_by |= value->spoilt_by;
	}
	if (count) {
		packed.code = arena_printf("SP_VALUES(%s)", buffer_text(&list));
		/* A list takes stack until its block ends, which matters once there are many. */
		emitter->frame.packed_values += count;
		emitter->frame.needs_scope |= emitter->frame.packed_values > UNSCOPED_VALUES;
	}
	return packed;
}

static struct c_value applied(const char *function, struct c_value left, struct c_value right)
{
	return (struct c_value){ .code = arena_printf("%s%s, %s)", function, left.code, right.code),
				 .type = TYPE_LONG,
				 .spoilt_by = left.spoilt_by | right.spoilt_by };
}

static struct c_value infix(enum opcode op, struct c_value left, struct c_value right)
{
	bool is_truth = is_comparison(op) || op == OP_AND || op == OP_OR;
	const char *widening = !is_truth && left.is_int && right.is_int ? "(sp_long)" : "";

	return (struct c_value){ .code = arena_printf("%s%s %s %s", widening, operand(left),
						      opcode_text(op), operand(right)),
				 .type = TYPE_LONG,
				 .spoilt_by = left.spoilt_by | right.spoilt_by,
				 .is_compound = true,
				 .is_int = is_truth,
				 .is_truth = is_truth };
}

static struct c_value compare_strings(enum opcode op, struct c_value left, struct c_value right)
{
	struct c_value result;

	if (op != OP_EQUAL && op != OP_NOT_EQUAL)
		return infix(op, applied("sp_compare(c, ", left, right), number_value(0));
	result = applied(op == OP_EQUAL ? "sp_equal(c, " : "!sp_equal(c, ", left, right);
	result.is_int = result.is_truth = true;
	return result;
}

static struct c_value divide(struct emitter *emitter, const struct node *node, struct c_value left,
			     struct c_value right)
{
	const struct node *divisor = kid(node, 1);
	const char *function = node->op == OP_DIVIDE ? "sp_divide(c, " : "sp_modulo(c, ";

	if (divisor->kind == NODE_NUMBER && !divisor->meaning && divisor->number > 0)
		return infix(node->op, left, right);
	return call_checked(emitter, node, TYPE_LONG, applied(function, left, right).code);
}

struct c_value combine(struct emitter *emitter, const struct node *node, struct c_value left,
		       struct c_value right)
{
	struct c_value result;

	switch (node->op) {
	case OP_CONCATENATE:
		take_string(emitter);
		result = applied("sp_concatenate(c, ", left, right);
		result.type = TYPE_STRING;
		return result;
	case OP_DIVIDE:
	case OP_MODULO:
		return divide(emitter, node, left, right);
	case OP_SHIFT_LEFT:
		return applied("sp_shift_left(", left, right);
	case OP_SHIFT_RIGHT:
		return applied("sp_shift_right(", left, right);
	case OP_SHIFT_RIGHT_UNSIGNED:
		return applied("sp_shift_right_unsigned(", left, right);
	default:
		if (left.type == TYPE_STRING)
			return compare_strings(node->op, left, right);
		return infix(node->op, left, right);
	}
}

static struct c_value prefixed(enum opcode op, struct c_value value)
{
	bool is_truth = op == OP_NOT;

	if (op == OP_PLUS)
		return value;
	return (struct c_value){ .code = arena_printf("%s%s", opcode_text(op), operand(value)),
				 .type = TYPE_LONG,
				 .spoilt_by = value.spoilt_by,
				 .is_compound = true,
				 .is_int = is_truth || value.is_int,
				 .is_truth = is_truth };
}

static struct c_value emit_match(struct emitter *emitter, const struct node *node)
{
	const struct pattern *pattern = node->meaning;
	struct c_value subject = emit_value(emitter, kid(node, 0));
	struct c_value result = call_checked(
		emitter, node, TYPE_LONG,
		arena_printf("%s(c, &regex_%zu, %s)",
			     emitter->program->reads_groups ? "sp_match_groups" : "sp_match",
			     pattern->index, subject.code));

	return node->op == OP_MATCH ? result : prefixed(OP_NOT, result);
}

/* An operand that is evaluated only sometimes. Its statements are held back for the caller. */
struct branch {
	const char *statements;
	struct c_value value;
};

static struct branch emit_branch(struct emitter *emitter, const struct node *node)
{
	size_t start = text_position(&emitter->text);
	bool was_locked = emitter->frame.is_locked;
	struct c_value value = emit_value(emitter, node);

	emitter->frame.is_locked = was_locked;
	return (struct branch){ cut_text(&emitter->text, start), value };
}

static struct c_value truth_of(struct c_value value)
{
	return value.is_truth ? value : infix(OP_NOT_EQUAL, value, number_value(0));
}

static struct c_value emit_short_circuit(struct emitter *emitter, const struct node *node)
{
	struct c_value left = emit_value(emitter, kid(node, 0)), result;
	struct branch right = emit_branch(emitter, kid(node, 1));

	if (!*right.statements)
		return infix(node->op, left, right.value);
	result = into_temporary(emitter, truth_of(left));
	put_open(&emitter->text, "if (%s%s)", node->op == OP_OR ? "!" : "", result.code);
	paste_text(&emitter->text, right.statements, 1);
	put_line(&emitter->text, "%s = %s;", result.code, truth_of(right.value).code);
	put_close(&emitter->text, "");
	result.is_truth = true;
	return result;
}

static void put_branch(struct emitter *emitter, const struct branch *branch, const char *result)
{
	paste_text(&emitter->text, branch->statements, 1);
	put_line(&emitter->text, "%s = %s;", result, branch->value.code);
}

static struct c_value emit_conditional(struct emitter *emitter, const struct node *node)
{
	struct c_value condition = emit_value(emitter, kid(node, 0));
	struct branch yes = emit_branch(emitter, kid(node, 1));
	struct branch no = emit_branch(emitter, kid(node, 2));
	struct c_value result = { .type = yes.value.type,
				  .spoilt_by = yes.value.spoilt_by | no.value.spoilt_by };

	if (!*yes.statements && !*no.statements) {
		result.code = arena_printf("%s ? %s : %s", operand(condition), operand(yes.value),
					   operand(no.value));
		result.spoilt_by |= condition.spoilt_by;
		result.is_compound = true;
		result.is_int = yes.value.is_int && no.value.is_int;
		return result;
	}
	result.code = result.type == TYPE_STRING ? "SP_EMPTY" : "0";
	result = into_temporary(emitter, result);
	put_open(&emitter->text, "if (%s)", condition.code);
	put_branch(emitter, &yes, result.code);
	put_else(&emitter->text);
	put_branch(emitter, &no, result.code);
	put_close(&emitter->text, "");
	return result;
}

static struct c_value emit_binary(struct emitter *emitter, const struct node *node)
{
	struct c_value result;
	value_list operands;

	if (is_short_circuit(node))
		return emit_short_circuit(emitter, node);
	if (is_match(node))
		return emit_match(emitter, node);
	operands = emit_values(emitter, node, 0, NULL);
	result = combine(emitter, node, operands.items[0], operands.items[1]);
	return strlen(result.code) > LONGEST_EXPRESSION ? into_temporary(emitter, result) : result;
}

struct c_value emit_value(struct emitter *emitter, const struct node *node)
{
	switch (node->kind) {
	case NODE_NUMBER:
	case NODE_STRING:
		return emit_literal(emitter, node);
	case NODE_NAME:
		return read_variable(emitter, node->meaning);
	case NODE_UNARY:
		if (is_increment(node))
			return emit_assignment(emitter, node, true);
		return prefixed(node->op, emit_value(emitter, kid(node, 0)));
	case NODE_BINARY:
		return emit_binary(emitter, node);
	case NODE_ASSIGN:
		return emit_assignment(emitter, node, true);
	case NODE_CONDITIONAL:
		return emit_conditional(emitter, node);
	case NODE_CALL:
		return emit_call(emitter, node, true);
	case NODE_INDEX:
		return emit_element(emitter, node);
	case NODE_IN:
		return emit_membership(emitter, node);
	case NODE_OPERATOR:
		return emit_extractor(emitter, node);
	default: /* a wildcard, whose key is not read */
		return number_value(0);
	}
}

void emit_effects(struct emitter *emitter, const struct node *node)
{
	if (node->kind == NODE_ASSIGN || is_increment(node))
		emit_assignment(emitter, node, false);
	else if (node->kind == NODE_CALL)
		emit_call(emitter, node, false);
	else if (node->type != TYPE_STATS)
		emit_value(emitter, node);
}
