/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The objects that the "module" argument of @cast, @var and @enum stands for. */
#ifndef SPILE_VARIABLES_MODULES_H
#define SPILE_VARIABLES_MODULES_H

#include "translator/variables/lowering.h"

struct module {
	const char *name; /* for messages */
	struct debuginfo *info;
	bool in_user_space;
	bool is_probed;
};

typedef VECTOR(struct module) module_list;

/*
 * `text` lists kernel modules, paths and "<headers>" between colons; NULL means the probed object
 * and then the kernel. If none can be opened, the list is empty and `value` has the problem.
 * Kernel headers are not compiled if the kernel's own information has `wanted_type`, or NULL.
 */
module_list modules_named(struct lowering *lowering, const char *text, const char *wanted_type,
			  struct value *value);

/* The object that holds the C library of the probed program, or NULL. */
struct debuginfo *probed_c_library(struct lowering *lowering);

#endif
