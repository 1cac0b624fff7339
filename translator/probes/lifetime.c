/* SPDX-License-Identifier: GPL-2.0-or-later */
/* begin, end, error and never. */
#include <inttypes.h>

#include "translator/probes/kind.h"

static const char *phase_of(const struct request *request)
{
	if (request_has(request, "begin"))
		return "SP_PHASE_BEGIN";
	return request_has(request, "end") ? "SP_PHASE_END" : "SP_PHASE_ERROR";
}

static struct diagnostic *resolve(const struct request *request)
{
	int64_t sequence = request_number(request, request->point.components.items[0].name, 0);

	if (request_has(request, "never"))
		add_site(request, NULL, SITE_ATOMIC, "%s", "");
	else /* C has no literal for the least number, so its neighbour stands in. */
		add_site(request, "session", SITE_SESSION, ".phase = %s, .sequence = %" PRId64,
			 phase_of(request), sequence == INT64_MIN ? sequence + 1 : sequence);
	return NULL;
}

const struct probe_kind lifetime_probes = {
	.forms = (const char *const[]){ "{begin,end,error}{,(number)}", "never", NULL },
	.resolve = resolve,
};
