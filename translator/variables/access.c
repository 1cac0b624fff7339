// SPDX-License-Identifier: GPL-2.0-or-later
/* The code that reads and writes a value, wherever its bits are. */
#include "translator/variables/value.h"

/* The part of a value that lies in one piece. */
struct slice {
	const struct piece *piece; /* NULL past the last one */
	uint64_t offset;	   /* in bits, into the piece */
	unsigned int width;
};

static struct slice slice_at(const struct value *value, uint64_t offset, unsigned int width)
{
	vector_each(piece, &value->pieces) {
		if (offset < piece->bit_size) {
			uint64_t rest = piece->bit_size - offset;

			return (struct slice){ piece, offset,
					       rest < width ? (unsigned int)rest : width };
		}
		offset -= piece->bit_size;
	}
	return (struct slice){ .width = width };
}

bool value_is_optimised_out(const struct value *value)
{
	vector_each(piece, &value->pieces)
		if (piece->kind != PIECE_MISSING)
			return false;
	return true;
}

static struct node *invalid(struct value value)
{
	return node_invalid(value.span, value.problem);
}

static struct node *unsupported_location(struct value value, const char *what)
{
	return invalid(value_fail(
		value, "unsupported-location",
		"%s cannot be read at this probe site: its location uses %s, which is not supported",
		value.name, what));
}

static struct node *optimised_out(struct value value)
{
	vector_each(piece, &value.pieces)
		if (piece->kind == PIECE_MISSING && piece->failure)
			return unsupported_location(value, piece->failure);
	value = value_fail(value, "optimised-out", "%s is optimised out at this probe site",
			   value.name);
	diagnostic_hint(value.problem, "'stap -L' lists what can be read at a probe point; "
				       "@defined() tests for it");
	return invalid(value);
}

static unsigned int byte_count(struct slice slice)
{
	return (unsigned int)(slice.offset % 8 + slice.width + 7) / 8;
}

static struct node *slice_address(struct slice slice)
{
	return tree_offset(node_clone(slice.piece->node), slice.offset / 8);
}

static struct node *on_this_cpu(const struct value *value, struct node *address)
{
	return value->is_per_cpu ? node_call(value->span, "__this_cpu", 1, address) : address;
}

/* A negative size asks for a signed number. */
static struct node *load(const struct value *value, struct node *address, int size)
{
	static const char *const readers[2][2] = { { "__read_kernel", "__peek_kernel" },
						   { "__read_user", "__peek_user" } };

	return node_call(value->span, readers[value->in_user_space][value->ignores_faults], 2,
			 on_this_cpu(value, address), node_number(value->span, size));
}

static struct node *read_memory(const struct value *value, struct slice slice, bool is_signed)
{
	int size = (int)byte_count(slice);
	unsigned int shift = slice.offset % 8;

	if (!shift && slice.width % 8 == 0)
		return load(value, slice_address(slice), is_signed ? -size : size);
	return tree_bits(load(value, slice_address(slice), size), shift, slice.width, is_signed);
}

/* NULL if those bits cannot be had. */
static struct node *read_slice(const struct value *value, struct slice slice, bool is_signed)
{
	const struct piece *piece = slice.piece;
	uint64_t shift = piece ? slice.offset + piece->shift : 0;

	if (piece && piece->kind == PIECE_MEMORY)
		return read_memory(value, slice, is_signed);
	if (!piece || shift + slice.width > 64)
		return NULL;
	if (piece->kind == PIECE_REGISTER)
		return tree_bits(tree_register(value->span, piece->register_number),
				 (unsigned int)shift, slice.width, is_signed);
	if (piece->kind == PIECE_COMPUTED)
		return tree_bits(node_clone(piece->node), (unsigned int)shift, slice.width,
				 is_signed);
	return NULL;
}

static struct node *read_bits(struct value value, uint64_t offset, unsigned int width,
			      bool is_signed)
{
	struct node *number = NULL;

	for (unsigned int done = 0; done < width;) {
		struct slice slice =
			slice_at(&value, value.bit_offset + offset + done, width - done);
		struct node *part;

		/* A packed bit-field may touch nine bytes. */
		if (byte_count(slice) > 8)
			slice.width = 32;
		part = read_slice(&value, slice, is_signed && done + slice.width == width);
		if (!part && slice.piece && slice.piece->kind == PIECE_REGISTER)
			return unsupported_location(value, "the upper part of a vector register");
		if (!part && slice.piece && slice.piece->kind == PIECE_POINTER)
			return invalid(value_fail(
				value, "optimised-out",
				"%s is optimised out at this probe site, but what it points to is not",
				value.name));
		if (!part)
			return optimised_out(value);
		part = tree_operate(part, OP_SHIFT_LEFT, done);
		number = number ? node_binary(value.span, OP_BIT_OR, number, part) : part;
		done += slice.width;
	}
	return value_guarded(&value, number);
}

static struct node *read_float(struct value value, const struct ctype *type)
{
	struct node *number;

	if (type->size == 8 || (value.is_raw_float && type->size < 8))
		return read_bits(value, 0, 8 * (unsigned int)type->size, false);
	if (type->size == 4)
		number = node_call(value.span, "fp32_to_fp64", 1, read_bits(value, 0, 32, false));
	else if (type->size > 8 && type->name && type->name[0] != '_') /* not _Float128 */
		number = node_call(value.span, "__fp80_to_fp64", 2, read_bits(value, 0, 64, false),
				   read_bits(value, 64, 16, false));
	else
		return invalid(value_fail(value, "unsupported-type",
					  "%s is a %s, which cannot be read", value.name,
					  ctype_text(type)));
	return tree_problem(number) ? node_invalid(value.span, tree_problem(number)) : number;
}

static struct node *fail_as_record(struct value value, const struct ctype *type)
{
	value = value_fail(value, "whole-record", "%s is a whole %s, not a number", value.name,
			   ctype_text(value.type));
	vector_each(member, ctype_members(type))
		if (member->name)
			return node_invalid(
				value.span,
				diagnostic_hint(value.problem,
						"name a member, such as ->%s; take its "
						"address with '&'; or print it with a '$' suffix",
						member->name));
	return invalid(value);
}

static unsigned int scalar_width(const struct value *value, const struct ctype *type)
{
	bool is_scalar = type->kind == CTYPE_INTEGER || type->kind == CTYPE_ENUM ||
			 type->kind == CTYPE_POINTER;
	uint64_t width = value->bit_size ?: type->size * 8;

	return is_scalar && width <= 64 ? (unsigned int)width : 0;
}

static struct node *fail_as_unknown(struct value value)
{
	value = value_fail(value, "untyped-value", "the type of %s is not known", value.name);
	diagnostic_hint(value.problem, "read it through its address, as in %s_long(&%s)",
			value.in_user_space ? "user" : "kernel", value.name);
	return invalid(value);
}

struct node *value_read(struct value value)
{
	bool is_reference = value.type && ctype_resolve(value.type)->kind == CTYPE_REFERENCE;
	const struct ctype *type;

	value = value_referent(value);
	if (value.problem)
		return invalid(value);
	if (!value.type || value.is_script_value)
		return value.pieces.items[0].node;
	if (value_is_optimised_out(&value))
		return optimised_out(value);
	type = ctype_resolve(value.type);
	if (type->kind == CTYPE_ARRAY || type->kind == CTYPE_FUNCTION ||
	    (is_reference && ctype_is_record(type)))
		return value_read(value_address(value));
	if (type->kind == CTYPE_FLOAT)
		return read_float(value, type);
	if (ctype_is_record(type))
		return fail_as_record(value, type);
	if (type->kind == CTYPE_VOID)
		return fail_as_unknown(value);
	if (type->kind == CTYPE_OTHER)
		return invalid(value_fail(value, "unsupported-type",
					  "%s is a %s, whose representation is not supported",
					  value.name, ctype_text(type)));
	if (!scalar_width(&value, type))
		return invalid(value_fail(value, "unsupported-type",
					  "%s is a %s, which does not fit in a script's number",
					  value.name, ctype_text(type)));
	return read_bits(value, 0, scalar_width(&value, type), type->is_signed);
}

static struct node *write_slice(const struct value *value, struct slice slice, struct node *address,
				struct node *number)
{
	struct span span = value->span;
	struct node *width = node_number(span, slice.width);

	if (slice.piece->kind == PIECE_REGISTER)
		return node_call(span, "__write_register", 4,
				 node_number(span, slice.piece->register_number),
				 node_number(span, (int64_t)(slice.offset + slice.piece->shift)),
				 width, number);
	return node_call(span, value->in_user_space ? "__write_user" : "__write_kernel", 4,
			 on_this_cpu(value, address ?: slice_address(slice)),
			 node_number(span, (int64_t)(slice.offset % 8)), width, number);
}

struct node *value_write(struct value value, struct node *address, struct node *number)
{
	const struct ctype *type = value.type ? ctype_resolve(value.type) : &ctype_void;
	unsigned int width =
		type->kind == CTYPE_FLOAT && type->size == 8 ? 64 : scalar_width(&value, type);
	struct slice slice = slice_at(&value, value.bit_offset, width);
	bool is_stored = slice.piece && slice.width == width &&
			 (slice.piece->kind == PIECE_MEMORY ? byte_count(slice) <= 8
							    : slice.piece->kind == PIECE_REGISTER &&
								      slice.offset + width <= 64);

	if (value.problem || value_is_optimised_out(&value))
		return value_read(value);
	if (!width)
		return invalid(value_fail(value, "not-assignable",
					  "%s is a %s, which cannot be assigned", value.name,
					  ctype_text(value.type ?: &ctype_void)));
	if (!is_stored)
		return invalid(value_fail(
			value, "not-assignable",
			"%s is not kept in one place here, so it cannot be assigned", value.name));
	return value_guarded(&value, write_slice(&value, slice, address, number));
}
