/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls of a function that DWARF describes, with the arguments that they pass. */
#ifndef SPILE_DEBUGINFO_CALLERS_H
#define SPILE_DEBUGINFO_CALLERS_H

#include "translator/debuginfo/code.h"

struct caller {
	const struct code_place *place; /* inside the call instruction */
	uint64_t return_address;
	Dwarf_Die call_site;
};

struct callers {
	VECTOR(struct caller) described;
	bool has_others; /* a direct call, or one from another object, may be missing */
};

/* Those of the out-of-line function that holds `place`. */
const struct callers *callers_of(const struct code_place *place);

#endif
