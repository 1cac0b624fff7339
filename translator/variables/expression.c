// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Evaluates a DWARF expression on a stack of script expressions instead of numbers. Whatever cannot
 * be done exactly makes its piece missing, so that no wrong number comes of it.
 */
#include "translator/debuginfo/dwarf_types.h"
#include "translator/variables/location.h"

#define STACK_DEPTH 32
#define MOST_STEPS 2000 /* over all branches */
#define MOST_COPIES 12	/* each may double the size of the result */
#define DEEPEST_POINTER 8

struct operand {
	struct node *node;
	const struct ctype *type; /* NULL for DWARF's generic type, a word */
};

struct evaluation {
	struct value *value;
	struct debuginfo *info;
	const struct code_place *place;
	int steps, copies;
};

/* One path through an expression. */
struct machine {
	struct evaluation *evaluation;
	struct expression expression;
	struct operand stack[STACK_DEPTH];
	size_t depth;
	bool failed;
};

static struct piece run(struct machine *machine, size_t from, size_t end);

static struct span span_of(const struct machine *machine)
{
	return machine->evaluation->value->span;
}

static void push_typed(struct machine *machine, struct node *node, const struct ctype *type)
{
	if (!node || machine->depth == STACK_DEPTH)
		machine->failed = true;
	else
		machine->stack[machine->depth++] = (struct operand){ node, type };
}

static void push(struct machine *machine, struct node *node)
{
	push_typed(machine, node, NULL);
}

static struct operand pop(struct machine *machine)
{
	if (machine->depth)
		return machine->stack[--machine->depth];
	machine->failed = true;
	return (struct operand){ node_number(span_of(machine), 0), NULL };
}

static unsigned int width_of(const struct machine *machine, const struct ctype *type)
{
	return 8 * (type ? (unsigned int)type->size : machine->evaluation->info->abi->word_size);
}

/* Bits above an operand's width may be anything until it is extended. */
static struct node *extend(struct machine *machine, struct operand operand, bool is_signed)
{
	if (operand.type && operand.type->kind == CTYPE_FLOAT)
		machine->failed = true;
	return tree_bits(operand.node, 0, width_of(machine, operand.type), is_signed);
}

static struct node *register_value(struct machine *machine, uint64_t dwarf_number)
{
	int number = machine->evaluation->info->abi->dwarf_register(dwarf_number);

	return number == ABI_NO_REGISTER || !machine->evaluation->place
		       ? NULL
		       : tree_register(span_of(machine), number);
}

static struct node *plus(struct node *base, uint64_t offset)
{
	return base ? tree_offset(base, offset) : NULL;
}

/* The number that another expression gives, such as the frame base. */
static struct node *result_of(struct machine *caller, struct expression expression)
{
	struct machine machine = { caller->evaluation, expression, .depth = 0 };
	struct piece piece = run(&machine, 0, expression.count);

	return piece.kind == PIECE_REGISTER ? tree_register(span_of(caller), piece.register_number)
					    : piece.node;
}

static struct node *frame_address(struct machine *machine, uint8_t atom)
{
	const struct code_place *place = machine->evaluation->place;
	struct expression expression;
	Dwarf_Attribute storage;

	if (!place)
		return NULL;
	if (atom == DW_OP_fbreg ? frame_base_at(place, &storage, &expression)
				: call_frame_at(place, &expression))
		return result_of(machine, expression);
	return NULL;
}

/* A register's value on entry is known only there. */
static struct node *entry_value(struct machine *machine, Dwarf_Op *operation)
{
	const struct code_place *place = machine->evaluation->place;
	Dwarf_Attribute inner;
	struct expression expression = { .attribute = &inner };

	if (!place || !place->symbol || place->offset ||
	    dwarf_getlocation_attr(machine->expression.attribute, operation, &inner) ||
	    dwarf_getlocation(&inner, &expression.operations, &expression.count))
		return NULL;
	return result_of(machine, expression);
}

/* The type that an operation names. NULL is the generic one. */
static const struct ctype *named_type(struct machine *machine, Dwarf_Op *operation)
{
	const struct ctype *type;
	Dwarf_Die die;

	if (dwarf_getlocation_die(machine->expression.attribute, operation, &die))
		return NULL;
	type = ctype_resolve(ctype_from_die(machine->evaluation->info, &die));
	if (type->size && type->size <= 8)
		return type;
	machine->failed = true;
	return NULL;
}

static void dereference(struct machine *machine, uint64_t size, const struct ctype *type)
{
	struct node *address = extend(machine, pop(machine), false);

	if (!size || size > 8)
		machine->failed = true;
	else
		push_typed(machine,
			   value_read(value_in_memory(*machine->evaluation->value,
						      ctype_integer((unsigned int)size, false),
						      address)),
			   type);
}

/* An address or a constant from .debug_addr. */
static bool indexed_number(struct machine *machine, Dwarf_Op *operation, uint64_t *number)
{
	Dwarf_Attribute entry;

	return !dwarf_getlocation_attr(machine->expression.attribute, operation, &entry) &&
	       (!dwarf_formaddr(&entry, number) || !dwarf_formudata(&entry, number));
}

static struct node *typed_constant(struct machine *machine, Dwarf_Op *operation)
{
	piece_list pieces = { 0 };
	Dwarf_Attribute constant;
	Dwarf_Block bytes;

	if (dwarf_getlocation_attr(machine->expression.attribute, operation, &constant) ||
	    dwarf_formblock(&constant, &bytes))
		return NULL;
	append_constant_pieces(&pieces, span_of(machine), &bytes);
	return pieces.count ? pieces.items[0].node : NULL;
}

static bool step_constant(struct machine *machine, Dwarf_Op *operation)
{
	struct evaluation *evaluation = machine->evaluation;
	uint8_t atom = operation->atom;
	uint64_t number = operation->number;
	bool is_address = atom == DW_OP_addr || atom == DW_OP_addrx || atom == DW_OP_GNU_addr_index;
	bool is_indexed = atom == DW_OP_constx || atom == DW_OP_GNU_const_index ||
			  (is_address && atom != DW_OP_addr);

	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		number = atom - DW_OP_lit0;
	else if (!is_address && !is_indexed && (atom < DW_OP_const1u || atom > DW_OP_consts))
		return false;
	if (is_indexed && !indexed_number(machine, operation, &number))
		machine->failed = true;
	else if (is_address)
		push(machine, relocated_address(evaluation->value, evaluation->info, number));
	else
		push(machine, node_number(span_of(machine), (int64_t)number));
	return true;
}

static void push_thread_local(struct machine *machine)
{
	struct node *offset = pop(machine).node;

	push(machine, offset->kind != NODE_NUMBER ? NULL
						  : thread_local_address(machine->evaluation->value,
									 machine->evaluation->info,
									 (uint64_t)offset->number));
}

/* Operations that read the target. */
static bool step_target(struct machine *machine, Dwarf_Op *operation)
{
	uint8_t atom = operation->atom;

	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		push(machine, plus(register_value(machine, atom - DW_OP_breg0), operation->number));
	else if (atom == DW_OP_bregx)
		push(machine, plus(register_value(machine, operation->number), operation->number2));
	else if (atom == DW_OP_fbreg)
		push(machine, plus(frame_address(machine, atom), operation->number));
	else if (atom == DW_OP_call_frame_cfa)
		push(machine, frame_address(machine, atom));
	else if (atom == DW_OP_deref)
		dereference(machine, width_of(machine, NULL) / 8, NULL);
	else if (atom == DW_OP_deref_size)
		dereference(machine, operation->number, NULL);
	else if (atom == DW_OP_entry_value || atom == DW_OP_GNU_entry_value)
		push(machine, entry_value(machine, operation));
	else if (atom == DW_OP_form_tls_address || atom == DW_OP_GNU_push_tls_address)
		push_thread_local(machine);
	else
		return false;
	return true;
}

static void convert(struct machine *machine, const struct ctype *type)
{
	struct operand operand = pop(machine);

	if (type && type->kind == CTYPE_FLOAT)
		machine->failed = true;
	push_typed(machine, extend(machine, operand, operand.type && operand.type->is_signed),
		   type);
}

static bool step_typed(struct machine *machine, Dwarf_Op *operation)
{
	uint8_t atom = operation->atom;

	if (atom == DW_OP_regval_type || atom == DW_OP_GNU_regval_type)
		push_typed(machine, register_value(machine, operation->number),
			   named_type(machine, operation));
	else if (atom == DW_OP_deref_type || atom == DW_OP_GNU_deref_type)
		dereference(machine, operation->number, named_type(machine, operation));
	else if (atom == DW_OP_const_type || atom == DW_OP_GNU_const_type)
		push_typed(machine, typed_constant(machine, operation),
			   named_type(machine, operation));
	else if (atom == DW_OP_convert || atom == DW_OP_GNU_convert)
		convert(machine, operation->number ? named_type(machine, operation) : NULL);
	else if (atom == DW_OP_reinterpret || atom == DW_OP_GNU_reinterpret)
		push_typed(machine, pop(machine).node,
			   operation->number ? named_type(machine, operation) : NULL);
	else
		return false;
	return true;
}

static void pick(struct machine *machine, uint64_t index)
{
	struct operand *operand =
		index < machine->depth ? &machine->stack[machine->depth - 1 - index] : NULL;

	if (!operand || ++machine->evaluation->copies > MOST_COPIES)
		machine->failed = true;
	else
		push_typed(machine, node_clone(operand->node), operand->type);
}

/* Moves the top of the stack under the `count` - 1 below it. */
static void rotate(struct machine *machine, size_t count)
{
	machine->failed |= machine->depth < count;
	for (size_t i = 1; i < count && !machine->failed; i++) {
		struct operand *upper = &machine->stack[machine->depth - i], moved = *upper;

		*upper = upper[-1];
		upper[-1] = moved;
	}
}

static bool step_stack(struct machine *machine, Dwarf_Op *operation)
{
	uint8_t atom = operation->atom;

	if (atom == DW_OP_dup || atom == DW_OP_over)
		pick(machine, atom == DW_OP_over);
	else if (atom == DW_OP_pick)
		pick(machine, operation->number);
	else if (atom == DW_OP_swap || atom == DW_OP_rot)
		rotate(machine, atom == DW_OP_swap ? 2 : 3);
	else if (atom == DW_OP_drop)
		pop(machine);
	else
		return atom == DW_OP_nop || atom == DW_OP_GNU_uninit;
	return true;
}

static bool step_unary(struct machine *machine, Dwarf_Op *operation)
{
	uint8_t atom = operation->atom;
	struct operand operand;
	struct node *number;

	if (atom != DW_OP_plus_uconst && atom != DW_OP_neg && atom != DW_OP_not &&
	    atom != DW_OP_abs)
		return false;
	operand = pop(machine);
	number = extend(machine, operand, true);
	if (atom == DW_OP_plus_uconst)
		number = tree_offset(operand.node, operation->number);
	else if (atom == DW_OP_not)
		number = tree_operate(number, OP_BIT_XOR, -1);
	else if (atom == DW_OP_neg)
		number = tree_operate(number, OP_MULTIPLY, -1);
	else
		number = node_call(span_of(machine), "__magnitude", 1, number);
	push_typed(machine, number, operand.type);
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

static void operate(struct machine *machine, const struct binary_operation *operation)
{
	struct operand right = pop(machine), left = pop(machine);
	bool is_comparison = operation->op >= OP_LESS && operation->op <= OP_NOT_EQUAL;
	bool is_signed = operation->sign != UNSIGNED;
	struct node *result;

	if (left.type && (operation->sign == SIGN_OF_TYPE || operation->op == OP_MODULO))
		is_signed = left.type->is_signed;
	left.node = extend(machine, left, is_signed);
	right.node = extend(machine, right, is_signed);
	result = is_signed
			 ? node_binary(span_of(machine), operation->op, left.node, right.node)
			 : operate_unsigned(span_of(machine), operation->op, left.node, right.node);
	push_typed(machine, result, is_comparison ? NULL : left.type);
}

static void step(struct machine *machine, Dwarf_Op *operation)
{
	for (size_t i = 0; i < COUNT_OF(binary_operations); i++) {
		if (binary_operations[i].atom == operation->atom) {
			operate(machine, &binary_operations[i]);
			return;
		}
	}
	if (!step_constant(machine, operation) && !step_target(machine, operation) &&
	    !step_typed(machine, operation) && !step_stack(machine, operation) &&
	    !step_unary(machine, operation))
		machine->failed = true;
}

/* Only forward jumps are followed, so an expression with a loop fails. */
static size_t jump_target(struct machine *machine, size_t from, size_t end)
{
	const Dwarf_Op *operations = machine->expression.operations;
	int16_t distance = (int16_t)operations[from].number;
	size_t target = from + 1;

	machine->failed |= distance < 0;
	while (target < end &&
	       operations[target].offset < operations[from].offset + 3 + (uint64_t)distance)
		target++;
	return target;
}

static struct piece run_both_ways(struct machine *machine, size_t branch, size_t end)
{
	struct node *condition = extend(machine, pop(machine), false);
	size_t target = jump_target(machine, branch, end);
	struct machine other = *machine;
	struct piece taken = run(machine, target, end), passed = run(&other, branch + 1, end);

	if (!taken.node || !passed.node || taken.kind != passed.kind)
		return (struct piece){ .kind = PIECE_MISSING };
	taken.node = tree_choose(condition, taken.node, node_clone(passed.node));
	return taken;
}

static struct piece register_piece(struct machine *machine, uint64_t dwarf_number)
{
	int number = machine->evaluation->info->abi->dwarf_register(dwarf_number);

	return (struct piece){ number == ABI_NO_REGISTER ? PIECE_MISSING : PIECE_REGISTER,
			       .register_number = number };
}

static struct piece run(struct machine *machine, size_t from, size_t end)
{
	struct piece result = { .kind = PIECE_MEMORY };

	for (size_t i = from; i < end && !machine->failed;) {
		Dwarf_Op *operation = &machine->expression.operations[i];
		uint8_t atom = operation->atom;

		if (atom >= DW_OP_reg0 && atom <= DW_OP_reg31)
			return register_piece(machine, atom - DW_OP_reg0);
		if (atom == DW_OP_regx)
			return register_piece(machine, operation->number);
		if (++machine->evaluation->steps > MOST_STEPS)
			machine->failed = true;
		else if (atom == DW_OP_bra)
			return run_both_ways(machine, i, end);
		else if (atom == DW_OP_stack_value)
			result.kind = PIECE_COMPUTED;
		else if (atom != DW_OP_skip)
			step(machine, operation);
		i = atom == DW_OP_skip ? jump_target(machine, i, end) : i + 1;
	}
	result.node = result.kind == PIECE_MEMORY ? extend(machine, pop(machine), false)
						  : pop(machine).node;
	return machine->failed ? (struct piece){ .kind = PIECE_MISSING } : result;
}

static struct piece implicit_pointer(struct machine *machine, Dwarf_Op *operation)
{
	static int depth;
	struct evaluation *evaluation = machine->evaluation;
	struct value pointee;
	Dwarf_Die variable;

	if (depth > DEEPEST_POINTER ||
	    dwarf_getlocation_die(machine->expression.attribute, operation, &variable))
		return (struct piece){ .kind = PIECE_MISSING };
	depth++;
	pointee =
		locate_by_dwarf(*evaluation->value, evaluation->info, evaluation->place, &variable);
	depth--;
	pointee.bit_offset = operation->number2 * 8;
	return (struct piece){ PIECE_POINTER, .pointee = arena_copy(&pointee, sizeof(pointee)) };
}

/*
 * Appends the piece that operations `from` up to `end` describe; the one at `end` gives its size.
 */
static void add_piece(struct machine machine, size_t from, size_t end, piece_list *pieces)
{
	Dwarf_Op *first = &machine.expression.operations[from];
	const Dwarf_Op *size = first + (end - from);
	bool is_whole = end >= machine.expression.count;
	uint64_t bit_size =
		is_whole ? PIECE_WHOLE : size->number * (size->atom == DW_OP_piece ? 8 : 1);
	struct piece piece;
	Dwarf_Block bytes;

	if (first->atom == DW_OP_implicit_value &&
	    !dwarf_getlocation_implicit_value(machine.expression.attribute, first, &bytes) &&
	    (is_whole || bit_size == bytes.length * 8)) {
		append_constant_pieces(pieces, span_of(&machine), &bytes);
		return;
	}
	if (first->atom == DW_OP_implicit_pointer || first->atom == DW_OP_GNU_implicit_pointer)
		piece = implicit_pointer(&machine, first);
	else
		piece = run(&machine, from, end);
	piece.bit_size = bit_size;
	if (!is_whole && size->atom == DW_OP_bit_piece && size->number2) {
		piece.shift = (unsigned int)size->number2;
		if (piece.kind == PIECE_MEMORY || size->number2 >= 64)
			piece.kind = PIECE_MISSING;
	}
	vector_push(pieces, piece);
}

struct value evaluate_location(struct value value, struct debuginfo *info,
			       const struct code_place *place, struct expression expression)
{
	piece_list pieces = { 0 };

	for (size_t from = 0, end; from < expression.count; from = end + 1) {
		struct evaluation evaluation = { &value, info, place, .steps = 0 };

		for (end = from; end < expression.count; end++)
			if (expression.operations[end].atom == DW_OP_piece ||
			    expression.operations[end].atom == DW_OP_bit_piece)
				break;
		add_piece((struct machine){ &evaluation, expression, .depth = 0 }, from, end,
			  &pieces);
	}
	value.pieces = pieces;
	return value;
}
