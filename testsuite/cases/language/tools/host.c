// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs the begin and end probes of a translated script in user space, so that sanitizers see the
 * generated code. Each handler gets exactly the scratch that the script asks for.
 */
#include <stdio.h>
#include <stdlib.h>

#include <spile/providers/session.h>

#include "testsuite/unit/platform.h"

const struct sp_provider {
	int unused;
} sp_session_provider;

static bool run_handler(void (*handler)(struct sp_context *c), const struct sp_probe *probe)
{
	struct sp_context *c = unit_begin(0);
	char *scratch = malloc(sp_script.scratch_size);

	c->probe = probe;
	c->scratch = scratch;
	c->scratch_end = scratch + sp_script.scratch_size;
	c->nesting_left = (int)sp_script.limits.nesting;
	c->string_capacity = sp_script.limits.string_size - 1;
	handler(c);
	fputs(unit_take_output(c, NULL), stdout);
	free(scratch);
	if (sp_stopped(c))
		fprintf(stderr, "ERROR: %s near %s\n", c->message, c->site ? c->site : "?");
	return !sp_stopped(c);
}

int main(void)
{
	const struct sp_session_point *points = sp_script.groups[0].points;

	if (sp_script.unpack)
		sp_script.unpack();
	if (sp_script.set_up && !run_handler(sp_script.set_up, NULL))
		return EXIT_FAILURE;
	for (enum sp_session_phase phase = SP_PHASE_BEGIN; phase <= SP_PHASE_END; phase++)
		for (sp_u32 i = 0; i < sp_script.groups[0].count; i++)
			if (points[i].phase == phase &&
			    !run_handler(points[i].probe.handler, &points[i].probe))
				return EXIT_FAILURE;
	return EXIT_SUCCESS;
}
