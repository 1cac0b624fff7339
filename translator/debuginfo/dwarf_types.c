// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns DWARF entries into types, each once. */
#include "translator/debuginfo/dwarf_types.h"

#include <string.h>

#include <libiberty/splay-tree.h>

#include "translator/abi.h"
#include "translator/debuginfo/sources.h"

static const struct ctype *convert(struct debuginfo *info, Dwarf_Die *die, int depth);

static const struct ctype *referred_type(struct debuginfo *info, Dwarf_Die *die, int depth)
{
	Dwarf_Die type;

	return die_reference(die, DW_AT_type, &type) ? convert(info, &type, depth + 1)
						     : &ctype_void;
}

/* A virtual base's place is an expression that reads its offset from below the vtable pointer. */
static void read_member_offset(Dwarf_Die *die, struct ctype_member *member)
{
	Dwarf_Attribute storage, *location = dwarf_attr(die, DW_AT_data_member_location, &storage);
	Dwarf_Op *operations;
	size_t count;

	member->bit_offset = die_number(die, DW_AT_data_bit_offset, 0);
	if (!location || dwarf_getlocation(location, &operations, &count))
		return;
	if (count == 1)
		member->bit_offset = operations[0].number * 8;
	else if (count > 3 && operations[3].atom == DW_OP_minus)
		member->vtable_slot =
			operations[2].atom >= DW_OP_lit0 && operations[2].atom <= DW_OP_lit31
				? (uint64_t)operations[2].atom - DW_OP_lit0
				: operations[2].number;
	else
		member->has_computed_offset = true;
}

static struct ctype_member read_field(struct ctype *type, Dwarf_Die *die)
{
	struct ctype_member member = { .name = dwarf_diename(die),
				       .type = ctype_of_die(type->info, die),
				       .bit_size =
					       (unsigned int)die_number(die, DW_AT_bit_size, 0) };

	member.is_base = dwarf_tag(die) == DW_TAG_inheritance;
	read_member_offset(die, &member);
	/* Before DWARF 4, bits were counted from the top of the storage unit. */
	if (dwarf_hasattr(die, DW_AT_bit_offset))
		member.bit_offset += die_number(die, DW_AT_byte_size, ctype_size(member.type)) * 8 -
				     die_number(die, DW_AT_bit_offset, 0) - member.bit_size;
	if (member.vtable_slot || ctype_is_passed_by_reference(member.type))
		type->has_nontrivial_copy = true;
	return member;
}

/* Whether each variant has one value, or is the default. */
static bool has_simple_variants(Dwarf_Die *part)
{
	die_each_child(child, part)
		if (dwarf_hasattr(child, DW_AT_discr_list))
			return false;
	return true;
}

/* The members of all variants become members of the record, as in a union. */
static void add_variants(struct ctype *type, Dwarf_Die *part, int depth)
{
	struct ctype_member *discriminant = NULL;
	Dwarf_Die die;
	bool has_choice = die_reference(part, DW_AT_discr, &die);

	if (has_choice && !depth && has_simple_variants(part)) {
		discriminant = arena_new(struct ctype_member);
		*discriminant = read_field(type, &die);
	}
	die_each_child(choice, part) {
		struct ctype_variant variant = { discriminant,
						 (int64_t)die_number(choice, DW_AT_discr_value, 0),
						 !dwarf_hasattr(choice, DW_AT_discr_value) };
		size_t first = type->members.count;

		if (dwarf_tag(choice) != DW_TAG_variant)
			continue;
		die_each_child(child, choice) {
			if (dwarf_tag(child) == DW_TAG_member)
				vector_push(&type->members, read_field(type, child));
			else if (dwarf_tag(child) == DW_TAG_variant_part && depth < DIE_DEPTH_LIMIT)
				add_variants(type, child, depth + 1);
		}
		/* A variant without members still keeps the default from being the one held. */
		if (type->members.count == first)
			vector_push(&type->members, (struct ctype_member){ .type = &ctype_void });
		for (size_t i = first; has_choice && i < type->members.count; i++)
			if (!type->members.items[i].variant)
				type->members.items[i].variant =
					arena_copy(&variant, sizeof(variant));
	}
}

static bool is_copy_constructor(struct ctype *type, Dwarf_Die *method, const char *name)
{
	const ctype_member_list *parameters;
	const struct ctype *source;

	if (!type->name || strncmp(name, type->name, strlen(name)) != 0 ||
	    strcspn(type->name, "<") != strlen(name))
		return false;
	parameters = ctype_members(ctype_from_die(type->info, method));
	source = parameters->count == 2 ? ctype_resolve(parameters->items[1].type) : &ctype_void;
	return source->kind == CTYPE_REFERENCE && ctype_same(source->target, type);
}

static bool makes_copy_nontrivial(struct ctype *type, Dwarf_Die *method)
{
	const char *name = dwarf_diename(method) ?: "";

	if (die_number(method, DW_AT_virtuality, 0))
		return true;
	if (die_flag(method, DW_AT_artificial) || die_flag(method, DW_AT_deleted) ||
	    die_number(method, DW_AT_defaulted, 0) == DW_DEFAULTED_in_class)
		return false;
	return *name == '~' || is_copy_constructor(type, method, name);
}

static void read_fields(struct ctype *type)
{
	die_each_child(child, type->origin) {
		int tag = dwarf_tag(child);

		if ((tag == DW_TAG_member && !dwarf_hasattr(child, DW_AT_declaration)) ||
		    tag == DW_TAG_inheritance)
			vector_push(&type->members, read_field(type, child));
		else if (tag == DW_TAG_variant_part)
			add_variants(type, child, 0);
		else if (tag == DW_TAG_subprogram && !type->has_nontrivial_copy)
			type->has_nontrivial_copy = makes_copy_nontrivial(type, child);
	}
	/* clang says so outright. */
	if (dwarf_hasattr(type->origin, DW_AT_calling_convention))
		type->has_nontrivial_copy = die_number(type->origin, DW_AT_calling_convention, 0) ==
					    DW_CC_pass_by_reference;
}

static void read_enumerators(struct ctype *type)
{
	die_each_child(child, type->origin)
		if (dwarf_tag(child) == DW_TAG_enumerator)
			vector_push(&type->members,
				    (struct ctype_member){ .name = dwarf_diename(child),
							   .type = type,
							   .value = (int64_t)die_number(
								   child, DW_AT_const_value, 0) });
}

static void read_parameters(struct ctype *type)
{
	Dwarf_Die origin = die_origin(type->origin);

	die_each_child(child, &origin)
		if (dwarf_tag(child) == DW_TAG_formal_parameter)
			vector_push(
				&type->members,
				(struct ctype_member){ .name = dwarf_diename(child),
						       .type = ctype_of_die(type->info, child) });
}

static void convert_base(struct ctype *type, Dwarf_Die *die)
{
	uint64_t encoding = die_number(die, DW_AT_encoding, DW_ATE_unsigned);

	type->kind = CTYPE_INTEGER;
	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	type->is_character = encoding == DW_ATE_signed_char || encoding == DW_ATE_unsigned_char;
	type->is_wide_character =
		(encoding == DW_ATE_UTF && type->size > 1) || !strcmp(type->name ?: "", "wchar_t");
	if (encoding == DW_ATE_float)
		type->kind = CTYPE_FLOAT;
	if (encoding == DW_ATE_complex_float || encoding == DW_ATE_decimal_float ||
	    encoding == DW_ATE_signed_fixed || encoding == DW_ATE_unsigned_fixed ||
	    die_number(die, DW_AT_endianity, DW_END_default) == DW_END_big)
		type->kind = CTYPE_OTHER;
}

static void convert_enum(struct ctype *type, Dwarf_Die *die, int depth)
{
	type->kind = CTYPE_ENUM;
	type->read_members = read_enumerators;
	type->is_symbolic = die_language(die) == LANGUAGE_RUST;
	type->is_signed = ctype_resolve(referred_type(type->info, die, depth))->is_signed;
	if (!dwarf_hasattr(die, DW_AT_type))
		vector_each(enumerator, ctype_members(type))
			type->is_signed |= enumerator->value < 0;
}

/* 0 unless the bounds are constants. */
static uint64_t dimension_length(Dwarf_Die *range, int64_t lower)
{
	Dwarf_Attribute storage;
	int64_t upper;

	if (dwarf_hasattr(range, DW_AT_count))
		return die_number(range, DW_AT_count, 0);
	if (!attribute_constant(dwarf_attr(range, DW_AT_upper_bound, &storage), &upper) ||
	    (dwarf_attr(range, DW_AT_lower_bound, &storage) &&
	     !attribute_constant(&storage, &lower)))
		return 0;
	return upper < lower ? 0 : (uint64_t)upper - (uint64_t)lower + 1;
}

/* One entry lists every dimension; the type of each holds the next. */
static void convert_array(struct ctype *type, Dwarf_Die *die, int depth)
{
	struct array_shape *shape = arena_new(struct array_shape);
	enum language language = die_language(die);
	Dwarf_Die unit = die_source_unit(die);
	struct ctype *dimension = NULL;

	if (dwarf_default_lower_bound(dwarf_srclang(&unit), &shape->default_lower_bound))
		shape->default_lower_bound =
			language == LANGUAGE_FORTRAN || language == LANGUAGE_ADA;
	shape->is_column_major =
		die_number(die, DW_AT_ordering, language == LANGUAGE_FORTRAN) == DW_ORD_col_major;
	type->kind = CTYPE_ARRAY;
	die_each_child(range, die) {
		struct ctype *outer = dimension;

		dimension = outer ? arena_copy(type, sizeof(*type)) : type;
		if (outer) {
			outer->target = dimension;
			dimension->size = 0;
		}
		dimension->shape = shape;
		dimension->dimension = shape->dimensions.count;
		dimension->count = dimension_length(range, shape->default_lower_bound);
		dimension->is_incomplete = !dimension->count;
		vector_push(&shape->dimensions, *range);
	}
	(dimension ?: type)->target = referred_type(type->info, die, depth);
}

/* An integer with bounds, which may be stored in fewer bytes than its base type. */
static void convert_subrange(struct ctype *type, Dwarf_Die *die, int depth)
{
	const struct ctype *base = ctype_resolve(referred_type(type->info, die, depth));
	bool is_discrete = base->kind == CTYPE_INTEGER || base->kind == CTYPE_ENUM;

	type->kind =
		is_discrete && !dwarf_hasattr(die, DW_AT_GNU_bias) ? CTYPE_INTEGER : CTYPE_OTHER;
	type->size = type->size ?: base->size;
	type->is_signed =
		base->is_signed &&
		(int64_t)die_number(die, DW_AT_lower_bound,
				    dwarf_hasattr(die, DW_AT_lower_bound) ? UINT64_MAX : 0) < 0;
}

/* Fortran's CHARACTER, if its length is a constant. */
static void convert_string(struct ctype *type)
{
	type->kind = type->size ? CTYPE_ARRAY : CTYPE_OTHER;
	type->name = "character";
	type->count = type->size;
	type->target = ctype_integer(1, true);
}

static enum ctype_kind kind_of_tag(int tag)
{
	switch (tag) {
	case DW_TAG_pointer_type:
	case DW_TAG_unspecified_type: /* nullptr_t */
		return CTYPE_POINTER;
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return CTYPE_REFERENCE;
	case DW_TAG_structure_type:
		return CTYPE_STRUCT;
	case DW_TAG_class_type:
		return CTYPE_CLASS;
	case DW_TAG_union_type:
		return CTYPE_UNION;
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
		return CTYPE_FUNCTION;
	case DW_TAG_typedef:
		return CTYPE_TYPEDEF;
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
		return CTYPE_QUALIFIED;
	default:
		return CTYPE_OTHER;
	}
}

static void convert_other(struct ctype *type, Dwarf_Die *die, int depth)
{
	type->kind = kind_of_tag(dwarf_tag(die));
	type->target = referred_type(type->info, die, depth);
	if (ctype_is_record(type))
		type->read_members = read_fields;
	else if (type->kind == CTYPE_FUNCTION)
		type->read_members = read_parameters;
	else if (type->kind == CTYPE_POINTER || type->kind == CTYPE_REFERENCE)
		type->size = type->info->abi->word_size;
	else if (type->kind == CTYPE_TYPEDEF) /* as in C */
		type->is_wide_character = type->name && (!strcmp(type->name, "wchar_t") ||
							 !strcmp(type->name, "char16_t") ||
							 !strcmp(type->name, "char32_t"));
	else if (type->kind == CTYPE_QUALIFIED)
		type->name = dwarf_tag(die) == DW_TAG_const_type ? "const" : "volatile";
}

static const struct ctype *convert(struct debuginfo *info, Dwarf_Die *die, int depth)
{
	splay_tree_node known;
	struct ctype *type;
	Dwarf_Die defined;
	int tag = dwarf_tag(die);

	/* A type is cached only when it is complete, so only this limit ends a cycle. */
	if (depth > DIE_DEPTH_LIMIT)
		return &ctype_void;
	if (tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type)
		return referred_type(info, die, depth);
	if (dwarf_hasattr(die, DW_AT_signature) && die_reference(die, DW_AT_signature, &defined))
		return convert(info, &defined, depth + 1);
	known = splay_tree_lookup(info->sources->dwarf_types, (splay_tree_key)die->addr);
	if (known)
		return (const struct ctype *)known->value; // NOLINT(performance-no-int-to-ptr)
	type = arena_new(struct ctype);
	*type = (struct ctype){ .name = dwarf_diename(die),
				.size = die_number(die, DW_AT_byte_size, 0),
				.is_incomplete = dwarf_hasattr(die, DW_AT_declaration),
				.info = info,
				.origin = die_keep(die) };
	if (tag == DW_TAG_base_type)
		convert_base(type, die);
	else if (tag == DW_TAG_enumeration_type)
		convert_enum(type, die, depth);
	else if (tag == DW_TAG_array_type)
		convert_array(type, die, depth);
	else if (tag == DW_TAG_subrange_type)
		convert_subrange(type, die, depth);
	else if (tag == DW_TAG_string_type)
		convert_string(type);
	else
		convert_other(type, die, depth);
	splay_tree_insert(info->sources->dwarf_types, (splay_tree_key)die->addr,
			  (splay_tree_value)type);
	return type;
}

const struct ctype *ctype_from_die(struct debuginfo *info, Dwarf_Die *die)
{
	if (!info->sources->dwarf_types)
		info->sources->dwarf_types =
			splay_tree_new(splay_tree_compare_pointers, NULL, NULL);
	return convert(info, die, 0);
}

const struct ctype *ctype_of_die(struct debuginfo *info, Dwarf_Die *die)
{
	Dwarf_Die type;

	return die_reference(die, DW_AT_type, &type) ? ctype_from_die(info, &type) : &ctype_void;
}
