/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions and statements in programs and libraries. */
#include <inttypes.h>

#include "translator/debuginfo/program_path.h"
#include "translator/probes/programs.h"
#include "translator/probes/code_sites.h"

static struct diagnostic *not_in_file(const struct probed_file *program, uint64_t address)
{
	return diagnostic_hint(request_problem(&program->request, "process", "bad-program",
					       "%s holds no code at %#" PRIx64, program->info->name,
					       address),
			       "name a linked program or library, not an object or debug file");
}

static struct diagnostic *add_code_site(const struct code_site *code_site, const void *data)
{
	const struct probed_file *program = data;

	if (request_has(&code_site->request, "return")) {
		struct diagnostic *problem =
			check_function_returns(&code_site->request, code_site->place->function);

		if (problem)
			return problem;
	}

	struct site *site = add_uprobe_site(program, &code_site->request, code_site->place->address,
					    code_site->is_one_of_many);

	if (!site)
		return not_in_file(program, code_site->place->address);
	if (code_site->caller && !request_define(&code_site->request, "STAP_CALLEE_MATCHALL", 0))
		site->uprobe.caller = code_site->caller;
	site->uprobe.has_frame = code_site->place->has_frame;
	site->uprobe.argument_layout = code_argument_layout(code_site->place);
	describe_site(site, code_site);
	if (code_site->place->is_entry && !code_site->has_frame && !code_site->place->label &&
	    request_has(&code_site->request, "function"))
		follow_calls(program, code_site->place, request_has(&code_site->request, "return"),
			     &site->uprobe);
	return NULL;
}

static struct diagnostic *add_code_sites(const struct probed_file *program)
{
	return for_each_code_site(&program->request, program->info, add_code_site, program);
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
		if (problem)
			return problem;

		struct site *site = add_site(request, PROVIDER_UPROBE, SITE_SLEEPABLE);

		site->uprobe = program.point;
		site->uprobe.offset = address - mapping->start + mapping->offset;
		site->object = mapping->path;
		return NULL;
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
	return for_each_program(request, add_code_sites);
}

static const char *const forms[] = {
	PROGRAM_FORMS CODE_SITE_FORMS(".return"),
	"process(number).statement(number).absolute",
	NULL,
};

const struct probe_kind user_code_probes = { .forms = forms, .resolve = resolve };
