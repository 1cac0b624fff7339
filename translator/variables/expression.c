// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Evaluates a DWARF expression on a stack of script expressions instead of numbers. Whatever cannot
 * be done exactly makes its piece missing, so that no wrong number comes of it.
 */
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/symbols.h"
#include "translator/variables/machine.h"

#define MOST_STEPS 2000 /* over all branches */
#define MOST_COPIES 12	/* each may double the size of the result */

static void push(struct machine *machine, struct node *node)
{
	machine_push(machine, node, NULL);
}

static int runtime_register(struct machine *machine, uint64_t dwarf_number)
{
	int number = machine->evaluation->info->abi->dwarf_register(dwarf_number);

	if (number == ABI_NO_REGISTER)
		machine_refuse(machine, "an x87, mask or AVX-512 register");
	return number;
}

static struct node *register_value(struct machine *machine, uint64_t dwarf_number)
{
	struct evaluation *evaluation = machine->evaluation;

	return runtime_register(machine, dwarf_number) == ABI_NO_REGISTER || !evaluation->frame
		       ? NULL
		       : frame_register(evaluation->value, evaluation->frame, dwarf_number);
}

static struct node *plus(struct node *base, uint64_t offset)
{
	return base ? tree_offset(base, offset) : NULL;
}

/* The number that another expression gives, such as the frame base. */
static struct node *result_of(struct machine *caller, struct expression expression)
{
	struct machine machine = { caller->evaluation, expression, .depth = 0 };
	struct piece piece = machine_run(&machine, 0, expression.count);

	return piece.kind == PIECE_REGISTER ? tree_register(span_of(caller), piece.register_number)
					    : piece.node;
}

static struct node *frame_address(struct machine *machine, uint8_t atom)
{
	const struct code_place *place =
		machine->evaluation->frame ? machine->evaluation->frame->place : NULL;
	struct expression expression;
	Dwarf_Attribute storage;

	if (!place || !place->die)
		return NULL;
	if (atom == DW_OP_fbreg ? frame_base_at(place, &storage, &expression)
				: call_frame_at(place, &expression))
		return result_of(machine, expression);
	machine_refuse(machine, "a frame that the unwind data does not describe");
	return NULL;
}

/* The type that an operation names. NULL is the generic one. */
static const struct ctype *named_type(struct machine *machine, Dwarf_Op *operation)
{
	const struct ctype *type;
	Dwarf_Die die;

	if (dwarf_getlocation_die(machine->expression.attribute, operation, &die))
		return NULL;
	type = ctype_resolve(ctype_from_die(machine->evaluation->info, &die));
	if (type->kind == CTYPE_FLOAT ? type->size == 4 || type->size == 8
				      : type->size && type->size <= 8)
		return type;
	machine_refuse(machine, arena_printf("arithmetic in %s", ctype_text(type)));
	return NULL;
}

/* What a register held when the function was called. */
static void push_entry_value(struct machine *machine, Dwarf_Op *operation)
{
	struct evaluation *evaluation = machine->evaluation;
	const struct frame *frame = evaluation->frame;
	Dwarf_Attribute attribute;
	struct expression inner = { .attribute = &attribute };
	struct machine at_entry;
	struct node *node = NULL;

	if (!frame ||
	    dwarf_getlocation_attr(machine->expression.attribute, operation, &attribute) ||
	    dwarf_getlocation(&attribute, &inner.operations, &inner.count) || !inner.count) {
		machine->failed = true;
		return;
	}
	at_entry = (struct machine){ evaluation, inner, .depth = 0 };
	if (!frame->callee && frame->place->symbol && !frame->place->offset &&
	    !symbol_is_never_called(frame->place->symbol))
		node = result_of(machine, inner);
	else if (evaluation->may_ask_caller && inner.count == 1)
		node = passed_by_caller(evaluation->value, frame,
					register_named_by(inner.operations), NULL);
	machine_push(machine, node,
		     has_typed_register(inner.operations) ? named_type(&at_entry, inner.operations)
							  : NULL);
}

/* A parameter that gcc has removed, and whose value each call still describes. */
static struct node *removed_parameter(struct machine *machine, Dwarf_Op *operation)
{
	struct evaluation *evaluation = machine->evaluation;
	Dwarf_Die parameter;

	if (!evaluation->frame || !evaluation->may_ask_caller ||
	    dwarf_getlocation_die(machine->expression.attribute, operation, &parameter))
		return NULL;
	return passed_by_caller(evaluation->value, evaluation->frame, NO_DWARF_REGISTER,
				&parameter);
}

static void dereference(struct machine *machine, uint64_t size, const struct ctype *type)
{
	struct node *address = machine_extend(machine, machine_pop(machine), false);

	if (!size || size > 8)
		machine_refuse(machine, "a read of more than 8 bytes");
	else
		machine_push(machine,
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

static bool is_tls_operation(const Dwarf_Op *operation)
{
	return operation->atom == DW_OP_form_tls_address ||
	       operation->atom == DW_OP_GNU_push_tls_address;
}

/* What a linker leaves as the address of a variable that it has discarded. */
static bool is_tombstone(struct debuginfo *info, uint64_t address)
{
	return info->kind == DEBUGINFO_PROGRAM &&
	       (address < sizeof(Elf32_Ehdr) || (int32_t)address == -1);
}

static bool step_constant(struct machine *machine, Dwarf_Op *operation)
{
	struct evaluation *evaluation = machine->evaluation;
	uint8_t atom = operation->atom;
	uint64_t number = operation->number;
	bool is_address = atom == DW_OP_addr || atom == DW_OP_addrx || atom == DW_OP_GNU_addr_index;
	bool is_indexed = atom == DW_OP_constx || atom == DW_OP_GNU_const_index ||
			  (is_address && atom != DW_OP_addr);
	bool is_thread_local =
		operation + 1 < machine->expression.operations + machine->expression.count &&
		is_tls_operation(operation + 1);

	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		number = atom - DW_OP_lit0;
	else if (!is_address && !is_indexed && (atom < DW_OP_const1u || atom > DW_OP_consts))
		return false;
	if ((is_indexed && !indexed_number(machine, operation, &number)) ||
	    (is_address && !is_thread_local && is_tombstone(evaluation->info, number)))
		machine->failed = true;
	else if (is_thread_local)
		push(machine, is_indexed ? split_thread_local_address(evaluation->value,
								      evaluation->info, number)
					 : thread_local_address(evaluation->value, evaluation->info,
								number));
	else if (is_address)
		push(machine, relocated_address(evaluation->value, evaluation->info, number));
	else
		push(machine, node_number(span_of(machine), (int64_t)number));
	return true;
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
		dereference(machine, machine_width(machine, NULL) / 8, NULL);
	else if (atom == DW_OP_deref_size)
		dereference(machine, operation->number, NULL);
	else if (atom == DW_OP_entry_value || atom == DW_OP_GNU_entry_value)
		push_entry_value(machine, operation);
	else if (atom == DW_OP_GNU_parameter_ref)
		push(machine, removed_parameter(machine, operation));
	else if (atom == DW_OP_push_object_address)
		push(machine, node_clone(machine->evaluation->value->descriptor));
	else if (is_tls_operation(operation)) /* The constant before it has done the work. */
		machine->failed |= operation == machine->expression.operations;
	else
		return false;
	return true;
}

static bool step_typed(struct machine *machine, Dwarf_Op *operation)
{
	uint8_t atom = operation->atom;

	if (atom == DW_OP_regval_type || atom == DW_OP_GNU_regval_type)
		machine_push(machine, register_value(machine, operation->number),
			     named_type(machine, operation));
	else if (atom == DW_OP_deref_type || atom == DW_OP_GNU_deref_type)
		dereference(machine, operation->number, named_type(machine, operation));
	else if (atom == DW_OP_const_type || atom == DW_OP_GNU_const_type)
		machine_push(machine, typed_constant(machine, operation),
			     named_type(machine, operation));
	else if (atom == DW_OP_convert || atom == DW_OP_GNU_convert)
		machine_convert(machine, operation->number ? named_type(machine, operation) : NULL);
	else if (atom == DW_OP_reinterpret || atom == DW_OP_GNU_reinterpret)
		machine_push(machine, machine_pop(machine).node,
			     operation->number ? named_type(machine, operation) : NULL);
	else
		return false;
	return true;
}

static void pick(struct machine *machine, uint64_t index)
{
	struct operand *operand =
		index < machine->depth ? &machine->stack[machine->depth - 1 - index] : NULL;

	if (!operand)
		machine->failed = true;
	else if (operand->node->kind != NODE_NUMBER && ++machine->evaluation->copies > MOST_COPIES)
		machine_refuse(machine, "a very long calculation");
	else
		machine_push(machine, node_clone(operand->node), operand->type);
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
		machine_pop(machine);
	else
		return atom == DW_OP_nop || atom == DW_OP_GNU_uninit;
	return true;
}

static void step(struct machine *machine, Dwarf_Op *operation)
{
	if (!step_constant(machine, operation) && !step_target(machine, operation) &&
	    !step_typed(machine, operation) && !step_stack(machine, operation) &&
	    !machine_calculate(machine, operation))
		machine_refuse(machine, arena_printf("operation %#x", operation->atom));
}

/* Only forward jumps are followed, so an expression with a loop fails. */
static size_t jump_target(struct machine *machine, size_t from, size_t end)
{
	const Dwarf_Op *operations = machine->expression.operations;
	int16_t distance = (int16_t)operations[from].number;
	size_t target = from + 1;

	if (distance < 0)
		machine_refuse(machine, "a loop");
	while (target < end &&
	       operations[target].offset < operations[from].offset + 3 + (uint64_t)distance)
		target++;
	return target;
}

static struct piece run_both_ways(struct machine *machine, size_t branch, size_t end)
{
	struct node *condition = machine_extend(machine, machine_pop(machine), false);
	size_t target = jump_target(machine, branch, end);
	struct machine other = *machine;
	struct piece taken = machine_run(machine, target, end),
		     passed = machine_run(&other, branch + 1, end);

	if (!taken.node || !passed.node || taken.kind != passed.kind)
		return (struct piece){ .kind = PIECE_MISSING };
	taken.node = tree_choose(condition, taken.node, node_clone(passed.node));
	return taken;
}

static struct piece register_piece(struct machine *machine, uint64_t dwarf_number)
{
	const struct frame *frame = machine->evaluation->frame;
	int number = runtime_register(machine, dwarf_number);
	struct node *saved;

	if (number == ABI_NO_REGISTER || !frame)
		return (struct piece){ .kind = PIECE_MISSING };
	if (!frame->callee)
		return (struct piece){ PIECE_REGISTER, .register_number = number };
	saved = register_value(machine, dwarf_number);
	return (struct piece){ saved ? PIECE_COMPUTED : PIECE_MISSING, .node = saved };
}

struct piece machine_run(struct machine *machine, size_t from, size_t end)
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
			machine_refuse(machine, "a very long calculation");
		else if (atom == DW_OP_bra)
			return run_both_ways(machine, i, end);
		else if (atom == DW_OP_stack_value)
			result.kind = PIECE_COMPUTED;
		else if (atom != DW_OP_skip)
			step(machine, operation);
		i = atom == DW_OP_skip ? jump_target(machine, i, end) : i + 1;
	}
	result.node = result.kind == PIECE_MEMORY
			      ? machine_extend(machine, machine_pop(machine), false)
			      : machine_pop(machine).node;
	return machine->failed ? (struct piece){ .kind = PIECE_MISSING } : result;
}
