// SPDX-License-Identifier: GPL-2.0-or-later
/* The stack and the arithmetic of DWARF expressions. */
#include "translator/variables/machine.h"

#include "translator/syntax/operators.h"

#define TOWARD_ZERO 1

void machine_refuse(struct machine *machine, const char *what)
{
	if (!machine->failed)
		machine->evaluation->failure = what;
	machine->failed = true;
}

void machine_push(struct machine *machine, struct node *node, const struct ctype *type)
{
	if (!node)
		machine->failed = true;
	else if (machine->depth == STACK_DEPTH)
		machine_refuse(machine, "a very deep stack");
	else
		machine->stack[machine->depth++] = (struct operand){ node, type };
}

struct operand machine_pop(struct machine *machine)
{
	if (machine->depth)
		return machine->stack[--machine->depth];
	machine->failed = true;
	return (struct operand){ node_number(span_of(machine), 0), NULL };
}

unsigned int machine_width(const struct machine *machine, const struct ctype *type)
{
	return 8 * (type ? (unsigned int)type->size : machine->evaluation->info->abi->word_size);
}

static bool is_float(const struct ctype *type)
{
	return type && type->kind == CTYPE_FLOAT;
}

struct node *machine_extend(struct machine *machine, struct operand operand, bool is_signed)
{
	if (is_float(operand.type))
		machine_refuse(machine, "a floating-point number as an integer");
	return tree_bits(operand.node, 0, machine_width(machine, operand.type), is_signed);
}

static struct node *as_double(struct operand operand)
{
	if (operand.type->size == 8)
		return operand.node;
	return node_call(operand.node->span, "fp32_to_fp64", 1,
			 tree_bits(operand.node, 0, 32, false));
}

static void push_double_as(struct machine *machine, struct node *number, const struct ctype *type)
{
	machine_push(machine,
		     type->size == 8 ? number
				     : node_call(number->span, "__fp64_to_fp32", 1, number),
		     type);
}

void machine_convert(struct machine *machine, const struct ctype *type)
{
	struct operand operand = machine_pop(machine);
	bool is_signed = operand.type && operand.type->is_signed;
	struct span span = span_of(machine);

	if (is_float(operand.type) && is_float(type))
		push_double_as(machine, as_double(operand), type);
	else if (is_float(operand.type) && machine_width(machine, type) == 64 && type &&
		 !type->is_signed)
		machine_refuse(machine, "a conversion to an unsigned long");
	else if (is_float(operand.type))
		machine_push(machine,
			     node_call(span, "__fp_to_long", 2, as_double(operand),
				       node_number(span, TOWARD_ZERO)),
			     type);
	else if (!is_float(type))
		machine_push(machine, machine_extend(machine, operand, is_signed), type);
	else if (machine_width(machine, operand.type) == 64 && operand.type &&
		 (!is_signed || (type && type->size == 4)))
		machine_refuse(machine, "an inexact conversion of a long");
	else /* The generic type converts as a signed one. */
		push_double_as(
			machine,
			node_call(span, "long_to_fp", 1,
				  machine_extend(machine, operand, is_signed || !operand.type)),
			type);
}

static bool step_unary(struct machine *machine, const Dwarf_Op *operation)
{
	uint8_t atom = operation->atom;
	struct operand operand;
	struct node *number;

	if (atom != DW_OP_plus_uconst && atom != DW_OP_neg && atom != DW_OP_not &&
	    atom != DW_OP_abs)
		return false;
	operand = machine_pop(machine);
	if (is_float(operand.type) && (atom == DW_OP_neg || atom == DW_OP_abs)) {
		int64_t sign = (int64_t)(UINT64_C(1) << (machine_width(machine, operand.type) - 1));

		machine_push(machine,
			     atom == DW_OP_neg ? tree_operate(operand.node, OP_BIT_XOR, sign)
					       : tree_operate(operand.node, OP_BIT_AND, ~sign),
			     operand.type);
		return true;
	}
	number = machine_extend(machine, operand, true);
	if (atom == DW_OP_plus_uconst)
		number = tree_offset(operand.node, operation->number);
	else if (atom == DW_OP_not)
		number = tree_operate(number, OP_BIT_XOR, -1);
	else if (atom == DW_OP_neg)
		number = tree_operate(number, OP_MULTIPLY, -1);
	else
		number = node_call(span_of(machine), "__magnitude", 1, number);
	machine_push(machine, number, operand.type);
	return true;
}

static const struct binary_operation {
	uint8_t atom;
	enum opcode op;
	enum {
		ANY_SIGN,
		SIGNED,
		UNSIGNED,
		SIGN_OF_TYPE
	} sign;
} binary_operations[] = {
	{ DW_OP_plus, OP_ADD, ANY_SIGN },
	{ DW_OP_minus, OP_SUBTRACT, ANY_SIGN },
	{ DW_OP_mul, OP_MULTIPLY, ANY_SIGN },
	{ DW_OP_and, OP_BIT_AND, ANY_SIGN },
	{ DW_OP_or, OP_BIT_OR, ANY_SIGN },
	{ DW_OP_xor, OP_BIT_XOR, ANY_SIGN },
	{ DW_OP_shl, OP_SHIFT_LEFT, ANY_SIGN },
	{ DW_OP_eq, OP_EQUAL, ANY_SIGN },
	{ DW_OP_ne, OP_NOT_EQUAL, ANY_SIGN },
	{ DW_OP_shra, OP_SHIFT_RIGHT, SIGNED },
	{ DW_OP_shr, OP_SHIFT_RIGHT, UNSIGNED },
	{ DW_OP_mod, OP_MODULO, UNSIGNED },
	{ DW_OP_div, OP_DIVIDE, SIGN_OF_TYPE },
	{ DW_OP_lt, OP_LESS, SIGN_OF_TYPE },
	{ DW_OP_le, OP_LESS_EQUAL, SIGN_OF_TYPE },
	{ DW_OP_gt, OP_GREATER, SIGN_OF_TYPE },
	{ DW_OP_ge, OP_GREATER_EQUAL, SIGN_OF_TYPE },
};

/* The script's operators are signed, which is not enough for unsigned numbers of 64 bits. */
static struct node *operate_unsigned(struct span span, enum opcode op, struct node *left,
				     struct node *right)
{
	if (op == OP_SHIFT_RIGHT)
		return node_call(span, "__unsigned_shift", 2, left, right);
	if (op == OP_DIVIDE || op == OP_MODULO)
		return node_call(span,
				 op == OP_DIVIDE ? "__unsigned_quotient" : "__unsigned_remainder",
				 2, left, right);
	return node_binary(span, op, tree_operate(left, OP_BIT_XOR, INT64_MIN),
			   tree_operate(right, OP_BIT_XOR, INT64_MIN));
}

/* A double has more than twice a float's digits, so rounding twice gives the float result. */
static void operate_on_floats(struct machine *machine, enum opcode op, struct operand left,
			      struct operand right)
{
	static const struct {
		enum opcode op;
		bool swaps;
		const char *function;
	} functions[] = {
		{ OP_ADD, false, "fp_add" },	  { OP_SUBTRACT, false, "fp_sub" },
		{ OP_MULTIPLY, false, "fp_mul" }, { OP_DIVIDE, false, "fp_div" },
		{ OP_LESS, false, "fp_lt" },	  { OP_LESS_EQUAL, false, "fp_le" },
		{ OP_GREATER, true, "fp_lt" },	  { OP_GREATER_EQUAL, true, "fp_le" },
		{ OP_EQUAL, false, "fp_eq" },	  { OP_NOT_EQUAL, false, "fp_eq" },
	};

	for (size_t i = 0; i < COUNT_OF(functions); i++) {
		if (functions[i].op != op)
			continue;

		struct node *result = node_call(span_of(machine), functions[i].function, 2,
						as_double(functions[i].swaps ? right : left),
						as_double(functions[i].swaps ? left : right));

		if (is_comparison(op))
			machine_push(machine, tree_operate(result, OP_BIT_XOR, op == OP_NOT_EQUAL),
				     NULL);
		else
			push_double_as(machine, result, left.type);
		return;
	}
	machine_refuse(machine, "a bit operation on floating-point numbers");
}

static void operate(struct machine *machine, const struct binary_operation *operation)
{
	struct operand right = machine_pop(machine), left = machine_pop(machine);
	bool is_signed = operation->sign != UNSIGNED;
	struct node *result;

	if (is_float(left.type) && is_float(right.type)) {
		operate_on_floats(machine, operation->op, left, right);
		return;
	}
	if (left.type && (operation->sign == SIGN_OF_TYPE || operation->op == OP_MODULO))
		is_signed = left.type->is_signed;
	left.node = machine_extend(machine, left, is_signed);
	right.node = machine_extend(machine, right, is_signed);
	result = is_signed
			 ? node_binary(span_of(machine), operation->op, left.node, right.node)
			 : operate_unsigned(span_of(machine), operation->op, left.node, right.node);
	machine_push(machine, result, is_comparison(operation->op) ? NULL : left.type);
}

bool machine_calculate(struct machine *machine, const Dwarf_Op *operation)
{
	for (size_t i = 0; i < COUNT_OF(binary_operations); i++) {
		if (binary_operations[i].atom == operation->atom) {
			operate(machine, &binary_operations[i]);
			return true;
		}
	}
	return step_unary(machine, operation);
}
