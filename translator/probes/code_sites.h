/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What .function and .statement, with all that may follow them, mean in any object. */
#ifndef SPILE_PROBES_CODE_SITES_H
#define SPILE_PROBES_CODE_SITES_H

#include "translator/debuginfo/code.h"
#include "translator/probes/kind.h"

/* The endings of forms that for_each_code_site() knows. `returns` spells the return probes. */
#define CODE_SITE_FORMS(returns)                                                                   \
	"{function({string,number}){,.call,.inline,.exported," returns ",.exported" returns "},"   \
	"function(string).{label(string),callees,callees(number),callee(string){,.call," returns   \
	"}},statement({string,number}){,.nearest}}"

/* A way in which calls lead from the function of .callees to a site. */
struct call_chain {
	uint64_t first_return; /* the return address of its outermost call; 0 if all are inlined */
	int64_t depth;	       /* how many more calls may follow */
};

struct code_site {
	struct request request; /* it names this site alone */
	struct code_place *place;
	int64_t caller;	     /* where a callee must return to, less the site's address; or 0 */
	bool has_frame;	     /* the site is past the function's prologue */
	bool is_one_of_many; /* a wildcard found it */
	VECTOR(struct call_chain) chains;
	int64_t deepest; /* the most calls that a chain may have */
};

/* Makes the site, or returns why not. `code_site` does not outlast the call. */
typedef struct diagnostic *code_site_visitor(const struct code_site *code_site, const void *data);

/* Visits at least one site and returns the visitor's first problem, or returns why there is none.
 */
struct diagnostic *for_each_code_site(const struct request *request, struct debuginfo *info,
				      code_site_visitor *visit, const void *data);

/* Gives the site its function and variables and, in a return probe, its entry site. */
void describe_site(struct site *site, const struct code_site *code_site);

#endif
