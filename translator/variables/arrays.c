// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Steps to the elements of arrays. DWARF may give each dimension a lower bound, a length and a
 * stride, as constants or as expressions over the frame or over the array's descriptor.
 */
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/gfortran.h"
#include "translator/variables/location.h"

/* Folds constants, and passes NULL on. */
static struct node *combine(struct node *left, enum opcode op, struct node *right)
{
	if (!left || !right)
		return NULL;
	if (right->kind != NODE_NUMBER)
		return node_binary(left->span, op, left, right);
	if (op != OP_MULTIPLY)
		return tree_offset(left, op == OP_ADD ? (uint64_t)right->number
						      : -(uint64_t)right->number);
	if (left->kind == NODE_NUMBER)
		return node_number(left->span,
				   (int64_t)((uint64_t)left->number * (uint64_t)right->number));
	return tree_operate(left, op, right->number);
}

/* The value of an attribute of an array or a dimension. NULL if it is absent or not known here. */
static struct node *property(struct value *array, struct debuginfo *info, Dwarf_Die *die,
			     unsigned int name)
{
	struct frame frame = { array->place, NULL };
	Dwarf_Attribute attribute;
	struct expression expression = { .attribute = &attribute };
	struct value holder = { .span = array->span,
				.name = array->name,
				.probed = array->probed,
				.in_user_space = array->in_user_space,
				.ignores_faults = array->ignores_faults,
				.place = array->place,
				.descriptor = array->descriptor };
	Dwarf_Die variable;
	struct node *node = NULL;
	int64_t constant;

	if (!dwarf_attr(die, name, &attribute))
		return NULL;
	if (dwarf_formref_die(&attribute, &variable)) {
		holder.type = ctype_of_die(info, &variable);
		if (array->place && !frame_is_unbuilt_for(array->place, &variable))
			node = value_read(locate_by_dwarf(holder, info, array->place, &variable));
	} else if (attribute_constant(&attribute, &constant)) {
		node = node_number(array->span, constant);
	} else if (!dwarf_getlocation(&attribute, &expression.operations, &expression.count) &&
		   expression.count &&
		   !(array->place && array->place->is_entry &&
		     expression.operations->atom == DW_OP_fbreg)) {
		node = evaluate_in_frame(&holder, info, array->place ? &frame : NULL, expression)
			       .node;
		/* Bounds are signed, and the evaluator has taken the result for an address. */
		if (node && name != DW_AT_data_location)
			node = value_guarded(&holder,
					     tree_bits(node, 0, 8 * info->abi->word_size, true));
	}
	return tree_problem(node) ? NULL : node;
}

static struct node *lower_bound(struct value *array, const struct ctype *type, size_t dimension)
{
	Dwarf_Die *range = &type->shape->dimensions.items[dimension];

	if (dwarf_hasattr(range, DW_AT_lower_bound))
		return property(array, type->info, range, DW_AT_lower_bound);
	return node_number(array->span, type->shape->default_lower_bound);
}

static struct node *length(struct value *array, const struct ctype *type, size_t dimension)
{
	Dwarf_Die *range = &type->shape->dimensions.items[dimension];
	struct node *upper = property(array, type->info, range, DW_AT_upper_bound);

	return property(array, type->info, range, DW_AT_count)
		       ?: combine(combine(upper, OP_SUBTRACT, lower_bound(array, type, dimension)),
				  OP_ADD, node_number(array->span, 1));
}

static struct node *size_in_bits(struct value *array, const struct ctype *type);

static struct node *stated_stride(struct value *array, struct debuginfo *info, Dwarf_Die *die)
{
	return property(array, info, die, DW_AT_bit_stride)
		       ?: combine(property(array, info, die, DW_AT_byte_stride), OP_MULTIPLY,
				  node_number(array->span, 8));
}

static bool states_stride(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_bit_stride) || dwarf_hasattr(die, DW_AT_byte_stride);
}

static struct node *descriptor_field(const struct value *array, struct debuginfo *info,
				     uint64_t offset)
{
	const struct ctype *word = ctype_integer(info->abi->word_size, true);

	return value_read(
		value_in_memory(*array, word, tree_offset(node_clone(array->descriptor), offset)));
}

/* gfortran's code reads the span only where elements may lie further apart than their size. */
static bool code_reads_span(const struct ctype *type)
{
	return dwarf_hasattr(type->origin, DW_AT_associated) ||
	       (dwarf_hasattr(type->origin, DW_AT_allocated) &&
		ctype_resolve(ctype_of_die(type->info, type->origin))->kind == CTYPE_STRUCT);
}

/* In bits, from the fields that gfortran's code reads. NULL if DWARF's expression must do. */
static struct node *gfortran_stride(struct value *array, const struct ctype *type, size_t dimension)
{
	const uint64_t size = ctype_size(ctype_resolve(ctype_of_die(type->info, type->origin)));
	uint64_t field;

	if (!size || !array->descriptor || code_reads_span(type) ||
	    !gfortran_stride_field(&type->shape->dimensions.items[dimension], &field))
		return NULL;
	return combine(descriptor_field(array, type->info, field), OP_MULTIPLY,
		       node_number(array->span, (int64_t)(8 * size)));
}

/* In bits. Unless it is stated, one step spans all of the dimension that varies next fastest. */
static struct node *stride(struct value *array, const struct ctype *type, size_t dimension)
{
	const struct array_shape *shape = type->shape;
	Dwarf_Die *range = &shape->dimensions.items[dimension];
	size_t faster = shape->is_column_major ? dimension - 1 : dimension + 1;

	if (states_stride(range))
		return gfortran_stride(array, type, dimension)
			       ?: stated_stride(array, type->info, range);
	if (faster < shape->dimensions.count)
		return combine(stride(array, type, faster), OP_MULTIPLY,
			       length(array, type, faster));
	if (states_stride(type->origin))
		return stated_stride(array, type->info, type->origin);
	return size_in_bits(array, ctype_of_die(type->info, type->origin));
}

static struct node *size_in_bits(struct value *array, const struct ctype *type)
{
	type = ctype_resolve(type);
	if (ctype_size(type))
		return node_number(array->span, (int64_t)(ctype_size(type) * 8));
	if (!type->shape || type->shape->is_column_major ||
	    dwarf_hasattr(type->origin, DW_AT_data_location))
		return NULL;
	return combine(stride(array, type, type->dimension), OP_MULTIPLY,
		       length(array, type, type->dimension));
}

static struct value fail_as_shapeless(struct value value)
{
	return value_fail(value, "optimised-out",
			  "the bounds of %s are not known at this probe site", value.name);
}

/*
 * An assumed-shape argument is refused if its strides may be unfilled. Any other array has bounds
 * of its own, and those are checked against the offset, which is what the code indexes by.
 */
static struct value check_gfortran_descriptor(struct value array, const struct ctype *type)
{
	const bool is_assumed_shape = !dwarf_hasattr(type->origin, DW_AT_associated) &&
				      !dwarf_hasattr(type->origin, DW_AT_allocated);
	struct node *origin = NULL;
	uint64_t field;

	for (size_t i = 0; i < type->shape->dimensions.count; i++) {
		if (!gfortran_stride_field(&type->shape->dimensions.items[i], &field))
			return array;
		if (is_assumed_shape && array.place && gfortran_may_omit_field(array.place, field))
			return value_fail(
				array, "unfilled-descriptor",
				"%s has a descriptor that the optimised function does not read, "
				"so its caller may not have filled it",
				array.name);
		if (!i)
			origin = descriptor_field(&array, type->info,
						  GFORTRAN_OFFSET_FIELD *
							  type->info->abi->word_size);
		origin = combine(origin, OP_ADD,
				 combine(descriptor_field(&array, type->info, field), OP_MULTIPLY,
					 lower_bound(&array, type, i)));
	}
	if (!is_assumed_shape && origin)
		value_add_guard(
			&array,
			(struct guard){
				node_binary(array.span, OP_EQUAL, origin,
					    node_number(array.span, 0)),
				.complaint =
					"has bounds that disagree; the compiler has not filled its descriptor" });
	return array;
}

struct value value_array_data(struct value value)
{
	const struct ctype *type =
		value.type && !value.problem ? ctype_resolve(value.type) : &ctype_void;
	struct node *descriptor, *data;

	if (!type->shape || type->dimension || value.descriptor ||
	    !dwarf_hasattr(type->origin, DW_AT_data_location))
		return value;
	value.descriptor = descriptor = value_address_node(&value);
	data = descriptor ? property(&value, type->info, type->origin, DW_AT_data_location) : NULL;
	if (!data)
		return fail_as_shapeless(value);
	value = check_gfortran_descriptor(value, type);
	if (value.problem)
		return value;
	value = value_in_memory(value, value.type, value_guarded(&value, data));
	value.descriptor = descriptor;
	return value;
}

/* Moves `value` on by `index` steps of `bits` each. */
static struct value advance(struct value value, struct node *index, struct node *bits)
{
	bool is_packed = bits->kind == NODE_NUMBER && bits->number % 8;
	struct node *address = value_address_node(&value), *bytes;
	struct value moved;

	if ((!address || is_packed) && index->kind == NODE_NUMBER && index->number >= 0 &&
	    bits->kind == NODE_NUMBER) {
		value.bit_offset += (uint64_t)index->number * (uint64_t)bits->number;
		if (is_packed && ctype_resolve(value.type)->kind != CTYPE_ARRAY)
			value.bit_size = (unsigned int)bits->number;
		return value;
	}
	if (!address || is_packed)
		return value_fail(value, "no-address", "%s is %s, so its index must be a constant",
				  value.name, address ? "packed into bits" : "not in memory");
	/* gcc may drop the store of a descriptor's field that only a debugger reads. */
	if (bits->kind != NODE_NUMBER) {
		value.guard = (struct guard){
			node_clone(bits),
			.complaint = "has a stride of 0; the compiler has not filled its descriptor"
		};
		address = value_guarded(&value, address);
	}
	bytes = bits->kind == NODE_NUMBER ? node_number(value.span, bits->number / 8)
					  : tree_operate(bits, OP_SHIFT_RIGHT, 3);
	moved = value_in_memory(value, value.type,
				combine(address, OP_ADD, combine(index, OP_MULTIPLY, bytes)));
	moved.bit_offset = value.bit_offset % 8;
	moved.is_per_cpu = value.is_per_cpu;
	moved.descriptor = value.descriptor;
	return moved;
}

struct value value_element(struct value value, struct node *index)
{
	const struct ctype *type;
	struct node *bits;

	value = value_array_data(value_referent(value));
	if (value.problem)
		return value;
	if (!value.type)
		return value_fail_untyped(value);
	type = ctype_resolve(value.type);
	if (type->kind != CTYPE_POINTER && type->kind != CTYPE_ARRAY)
		return value_fail(value, "not-an-array", "%s cannot be indexed: its type is %s",
				  value.name, ctype_text(value.type));
	if (ctype_resolve(type->target)->kind == CTYPE_VOID)
		return value_fail_untyped(value);
	if (!index)
		index = node_number(value.span, 0);
	else if (type->shape &&
		 !(index = combine(index, OP_SUBTRACT, lower_bound(&value, type, type->dimension))))
		return fail_as_shapeless(value);
	bits = type->shape ? stride(&value, type, type->dimension)
			   : size_in_bits(&value, type->target);
	if (!bits && (index->kind != NODE_NUMBER || index->number))
		return ctype_resolve(type->target)->shape || value.descriptor
			       ? fail_as_shapeless(value)
			       : value_fail(value, "incomplete-type", "the size of %s is not known",
					    ctype_text(type->target));
	if (type->kind == CTYPE_POINTER)
		value = value_pointee(value);
	if (!type->shape || type->dimension + 1 == type->shape->dimensions.count)
		value.descriptor = NULL;
	value.type = type->target;
	value.provided = NULL;
	value.name = arena_printf("%s[...]", value.name);
	return bits ? advance(value, index, bits) : value;
}
