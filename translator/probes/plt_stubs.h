/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stubs through which a program calls the functions of other files. */
#ifndef SPILE_PROBES_PLT_STUBS_H
#define SPILE_PROBES_PLT_STUBS_H

#include "lib/object/object.h"
#include "lib/util/vector.h"

struct plt_stub {
	uint64_t address;
	uint64_t slot; /* the address of the pointer that it jumps through */
};

typedef VECTOR(struct plt_stub) stub_list;

/* Each architecture's file implements this. */
stub_list plt_stubs_of(const struct object *object);

#endif
