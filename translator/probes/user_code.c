/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions and statements in programs and libraries. */
#include <inttypes.h>

#include "translator/debuginfo/program_path.h"
#include "translator/probes/programs.h"
#include "translator/probes/spots.h"

static struct diagnostic *not_in_file(const struct probed_file *program, uint64_t address)
{
	return diagnostic_hint(request_problem(&program->request, "process", "bad-program",
					       "%s holds no code at %#" PRIx64, program->info->name,
					       address),
			       "name a linked program or library, not an object or debug file");
}

static const char *caller_fields(const struct spot *spot)
{
	if (!spot->caller || request_define(&spot->request, "STAP_CALLEE_MATCHALL", 0))
		return "";
	return arena_printf(", .caller = %" PRId64 ", .has_frame = %d", spot->caller,
			    spot->has_frame);
}

static struct diagnostic *add_spot(const struct probed_file *program, const struct spot *spot)
{
	if (request_has(&spot->request, "return")) {
		struct diagnostic *problem =
			check_function_returns(&spot->request, spot->place->function);

		if (problem)
			return problem;
	}

	struct site *site = add_uprobe_site(program, &spot->request, spot->place->address,
					    spot->is_one_of_many, caller_fields(spot));

	if (!site)
		return not_in_file(program, spot->place->address);
	describe_site(site, spot);
	return NULL;
}

static struct diagnostic *add_spots(const struct probed_file *program)
{
	struct diagnostic *first_problem = NULL;
	spot_list spots = { 0 };

	if (request_has(&program->request, "return"))
		first_problem = check_returns(program);
	if (!first_problem)
		first_problem = find_spots(&program->request, program->info, &spots);
	vector_each(spot, &spots)
		keep_first(&first_problem, add_spot(program, spot));
	return first_problem;
}

static struct diagnostic *resolve_absolute(const struct request *request)
{
	uint64_t address = request_number(request, "statement", 0);
	struct diagnostic *problem = require_guru(request, "absolute");
	mapping_list mappings = { 0 };

	if (problem)
		return problem;

	struct error *error =
		process_mappings((int)request_number(request, "process", 0), &mappings);

	if (error)
		return request_error(request, "process", "unknown-program", error);
	vector_each(mapping, &mappings) {
		if (address < mapping->start || address >= mapping->end)
			continue;

		struct probed_file program;

		problem = open_program(request, mapping->path, &program);
		if (!problem)
			add_site(request, "uprobe", SITE_SLEEPABLE, "%s, .offset = %#" PRIx64,
				 program.fields, address - mapping->start + mapping->offset)
				->object = mapping->path;
		return problem;
	}
	return diagnostic_hint(request_problem(request, "statement", "no-match",
					       "the process has no code from a file at %#" PRIx64,
					       address),
			       "its maps file in /proc lists the addresses");
}

static struct diagnostic *resolve(const struct request *request)
{
	if (request_has(request, "absolute"))
		return resolve_absolute(request);
	return for_each_program(request, add_spots);
}

static const char *const forms[] = {
	PROGRAM_FORMS SPOT_FORMS(".return"),
	"process(number).statement(number).absolute",
	NULL,
};

const struct probe_kind user_code_probes = { .forms = forms, .resolve = resolve };
