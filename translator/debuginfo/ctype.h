/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The target's C and C++ types, in one form whether they came from DWARF or from BTF. */
#ifndef SPILE_DEBUGINFO_CTYPE_H
#define SPILE_DEBUGINFO_CTYPE_H

#include "translator/debuginfo/debuginfo.h"

enum ctype_kind {
	CTYPE_VOID,
	CTYPE_INTEGER,
	CTYPE_FLOAT,
	CTYPE_ENUM,
	CTYPE_POINTER,
	CTYPE_REFERENCE,
	CTYPE_ARRAY,
	CTYPE_STRUCT,
	CTYPE_CLASS,
	CTYPE_UNION,
	CTYPE_FUNCTION,
	CTYPE_TYPEDEF,
	CTYPE_QUALIFIED, /* `name` is "const" or "volatile" */
	CTYPE_OTHER,	 /* such as a complex number: it has a size and no more */
};

/* One alternative of a Rust enum or of an Ada variant record. */
struct ctype_variant {
	const struct ctype_member *discriminant; /* NULL if what selects it is not understood */
	int64_t value;
	bool is_default; /* it is held when no other is */
};

/* A field, a base class, an enumerator or a parameter. */
struct ctype_member {
	const char *name; /* NULL if anonymous */
	const struct ctype *type;
	uint64_t bit_offset;
	unsigned int bit_size; /* 0 unless it is a bit-field */
	int64_t value;	       /* of an enumerator */
	/* For a virtual base, how far below the vtable pointer its offset is kept; else 0. */
	uint64_t vtable_slot;
	bool is_base;
	bool has_computed_offset;	     /* which is not supported */
	const struct ctype_variant *variant; /* or NULL */
};

typedef VECTOR(struct ctype_member) ctype_member_list;

struct ctype {
	enum ctype_kind kind;
	const char *name; /* or NULL */
	uint64_t size;	  /* use ctype_size(), which sees through typedefs and arrays */
	bool is_signed;
	bool is_character;
	bool is_wide_character;	    /* a unit of UTF-16 or UTF-32 */
	bool is_symbolic;	    /* an enum whose language prints it by name */
	bool is_incomplete;	    /* declared only; or an array with no bound */
	const struct ctype *target; /* what it points to, holds, names, qualifies or returns */
	uint64_t count;		    /* of an array's elements */
	/* Of an array from DWARF: its bounds, and which of its dimensions this type stands for. */
	const struct array_shape *shape;
	size_t dimension;
	struct debuginfo *info; /* where it is from; NULL for a built-in type */

	/* Members are read on demand; see ctype_members(). */
	void (*read_members)(struct ctype *type);
	ctype_member_list members;
	bool has_nontrivial_copy; /* C++; known once the members are */
	void *origin;		  /* the DIE or the BTF record */
};

extern const struct ctype ctype_void;

const struct ctype *ctype_integer(unsigned int size, bool is_signed);
const struct ctype *ctype_pointer_to(const struct ctype *target, struct debuginfo *info);

/* Without typedefs and qualifiers, and completed if its object defines it anywhere. */
const struct ctype *ctype_resolve(const struct ctype *type);
const ctype_member_list *ctype_members(const struct ctype *type);
uint64_t ctype_size(const struct ctype *type);
bool ctype_is_record(const struct ctype *resolved);	     /* a struct, class or union */
bool ctype_is_passed_by_reference(const struct ctype *type); /* though declared by value */
bool ctype_same(const struct ctype *left, const struct ctype *right);

/* As -L shows it, such as "char const*". */
const char *ctype_text(const struct ctype *type);

/*
 * The type that C text such as "task_struct", "struct page *" or "unsigned long" names, or NULL.
 * The kernel's types come from BTF where it has them, as that is faster.
 */
const struct ctype *ctype_find(struct debuginfo *info, const char *text);
bool ctype_find_enumerator(struct debuginfo *info, const char *name, int64_t *value);

/* For suggestions. */
string_list ctype_names(struct debuginfo *info);
string_list ctype_enumerator_names(struct debuginfo *info);

#endif
