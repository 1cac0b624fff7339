// SPDX-License-Identifier: GPL-2.0-or-later
/* Operations on types, whether they came from DWARF or from BTF. */
#include "translator/debuginfo/ctype.h"

#include <string.h>

#include "translator/abi.h"

const struct ctype ctype_void = { .kind = CTYPE_VOID, .name = "void" };

const struct ctype *ctype_integer(unsigned int size, bool is_signed)
{
	struct ctype *type = arena_new(struct ctype);
	const char *name = size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long";

	*type = (struct ctype){ .kind = CTYPE_INTEGER,
				.name = is_signed ? name : arena_printf("unsigned %s", name),
				.size = size,
				.is_signed = is_signed,
				.is_character = size == 1 };
	return type;
}

const struct ctype *ctype_pointer_to(const struct ctype *target, struct debuginfo *info)
{
	struct ctype *type = arena_new(struct ctype);

	*type = (struct ctype){ .kind = CTYPE_POINTER,
				.size = info ? info->abi->word_size : sizeof(uint64_t),
				.target = target,
				.info = info };
	return type;
}

bool ctype_is_record(const struct ctype *resolved)
{
	return resolved->kind == CTYPE_STRUCT || resolved->kind == CTYPE_CLASS ||
	       resolved->kind == CTYPE_UNION;
}

static const struct ctype *strip(const struct ctype *type)
{
	while (type->kind == CTYPE_TYPEDEF || type->kind == CTYPE_QUALIFIED)
		type = type->target;
	return type;
}

static const char *keyword(const struct ctype *type)
{
	switch (type->kind) {
	case CTYPE_STRUCT:
		return "struct";
	case CTYPE_CLASS:
		return "class";
	case CTYPE_UNION:
		return "union";
	default:
		return "enum";
	}
}

const struct ctype *ctype_resolve(const struct ctype *type)
{
	type = strip(type);
	if (!type->is_incomplete || !type->name || !ctype_is_record(type))
		return type;
	return ctype_find(type->info, arena_printf("%s %s", keyword(type), type->name)) ?: type;
}

const ctype_member_list *ctype_members(const struct ctype *type)
{
	/* Filling the list in changes nothing that a caller can see. */
	struct ctype *unread = (struct ctype *)type;
	void (*read_members)(struct ctype *) = type->read_members;

	if (read_members) {
		unread->read_members = NULL;
		read_members(unread);
	}
	return &type->members;
}

uint64_t ctype_size(const struct ctype *type)
{
	type = ctype_resolve(type);
	return type->kind == CTYPE_ARRAY && !type->size ? type->count * ctype_size(type->target)
							: type->size;
}

bool ctype_is_passed_by_reference(const struct ctype *type)
{
	type = strip(type);
	if (type->kind == CTYPE_ARRAY)
		return ctype_is_passed_by_reference(type->target);
	if (!ctype_is_record(type))
		return false;
	type = ctype_resolve(type);
	ctype_members(type);
	return type->has_nontrivial_copy;
}

bool ctype_same(const struct ctype *left, const struct ctype *right)
{
	left = strip(left);
	right = strip(right);
	if (left == right)
		return true;
	if (left->kind != right->kind)
		return false;
	if (left->kind == CTYPE_POINTER || left->kind == CTYPE_REFERENCE ||
	    left->kind == CTYPE_ARRAY)
		return left->count == right->count && ctype_same(left->target, right->target);
	if (left->size != right->size && !left->is_incomplete && !right->is_incomplete)
		return false;
	if (left->kind == CTYPE_INTEGER)
		return left->is_signed == right->is_signed;
	/* Each unit of DWARF has its own copy of an anonymous type. */
	if (!left->name && !right->name)
		return ctype_members(left)->count == ctype_members(right)->count;
	return left->name && right->name && !strcmp(left->name, right->name);
}

const char *ctype_text(const struct ctype *type)
{
	switch (type->kind) {
	case CTYPE_POINTER:
		return arena_printf("%s*", ctype_text(type->target));
	case CTYPE_REFERENCE:
		return arena_printf("%s&", ctype_text(type->target));
	case CTYPE_ARRAY:
		return arena_printf("%s[]", ctype_text(type->target));
	case CTYPE_FUNCTION:
		return arena_printf("%s()", ctype_text(type->target));
	case CTYPE_QUALIFIED:
		return arena_printf("%s %s", ctype_text(type->target), type->name);
	case CTYPE_STRUCT:
	case CTYPE_CLASS:
	case CTYPE_UNION:
	case CTYPE_ENUM:
		return arena_printf("%s %s", keyword(type), type->name ?: "{...}");
	default:
		return type->name ?: "?";
	}
}
