/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What .function and .statement, with all that may follow them, mean in any object. */
#ifndef SPILE_PROBES_SPOTS_H
#define SPILE_PROBES_SPOTS_H

#include "translator/debuginfo/code.h"
#include "translator/probes/kind.h"

/* The endings of forms that find_spots() understands. `returns` spells the return probes. */
#define SPOT_FORMS(returns)                                                                        \
	"{function({string,number}){,.call,.inline,.exported," returns ",.exported" returns "},"   \
	"function(string).{label(string),callees,callees(number),callee(string){,.call," returns   \
	"}},statement({string,number}){,.nearest}}"

struct spot {
	struct request request; /* it names this place alone */
	struct code_place *place;
	int64_t caller;	     /* where a callee must return to, less the place's address; or 0 */
	bool has_frame;	     /* the place is past the function's prologue */
	bool is_one_of_many; /* a wildcard found it */
};

typedef VECTOR(struct spot) spot_list;

/* Appends at least one spot, or returns why not. */
struct diagnostic *find_spots(const struct request *request, struct debuginfo *info,
			      spot_list *spots);

/* Gives the site its function and variables and, in a return probe, its entry site. */
void describe_site(struct site *site, const struct spot *spot);

#endif
