/* SPDX-License-Identifier: GPL-2.0-or-later */
/* begin, end, error and never. */
#include "translator/probes/kind.h"

static enum sp_session_phase phase_of(const struct request *request)
{
	if (request_has(request, "begin"))
		return SP_PHASE_BEGIN;
	return request_has(request, "end") ? SP_PHASE_END : SP_PHASE_ERROR;
}

static struct diagnostic *resolve(const struct request *request)
{
	int64_t sequence = request_number(request, request->point.components.items[0].name, 0);

	if (request_has(request, "never"))
		add_site(request, PROVIDER_NONE, SITE_ATOMIC);
	else
		add_site(request, PROVIDER_SESSION, SITE_SESSION)->session =
			(struct sp_session_point){ .phase = phase_of(request),
						   .sequence = sequence };
	return NULL;
}

const struct probe_kind lifetime_probes = {
	.forms = (const char *const[]){ "{begin,end,error}{,(number)}", "never", NULL },
	.resolve = resolve,
};
