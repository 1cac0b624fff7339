/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The BTF of a kernel or a module. Objects that have none just give no answers. */
#ifndef SPILE_DEBUGINFO_BTF_H
#define SPILE_DEBUGINFO_BTF_H

#include "translator/debuginfo/ctype.h"

/* Sets of BTF kinds. BTF_FUNCTIONS is not combined with the others. */
enum btf_category {
	BTF_FUNCTIONS = 0x1,
	BTF_STRUCTS = 0x2,
	BTF_UNIONS = 0x4,
	BTF_ENUMS = 0x8,
	BTF_TYPEDEFS = 0x10, /* and base types */
	BTF_VARIABLES = 0x20,
	BTF_TYPES = BTF_STRUCTS | BTF_UNIONS | BTF_ENUMS | BTF_TYPEDEFS,
};

struct btf_match {
	const char *name;
	const struct ctype *type; /* the type itself, or that of the function or variable */
};

typedef VECTOR(struct btf_match) btf_match_list;

/* Why it has no BTF, or NULL. */
const char *btf_absence(struct debuginfo *info);

/* What the object itself defines under names that match the glob: not the kernel's, in a module. */
btf_match_list btf_search(struct debuginfo *info, const char *pattern, unsigned int categories);
string_list btf_names(struct debuginfo *info, unsigned int categories);

/* Every enumerator that the object defines. */
const ctype_member_list *btf_enumerators(struct debuginfo *info);

#endif
