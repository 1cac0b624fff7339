/* SPDX-License-Identifier: GPL-2.0-or-later */
/* kernel.data and process.data: the processor's watchpoints. */
#include <inttypes.h>
#include <spile/providers/perf.h>

#include "translator/abi.h"
#include "translator/debuginfo/kallsyms.h"
#include "translator/probes/kind.h"

#define LONGEST_WATCH 8

static struct site *add_watch(const struct request *request, uint64_t address, int64_t length,
			      bool is_relative)
{
	struct site *site = add_site(request, PROVIDER_PERF, SITE_ATOMIC);

	site->perf = (struct sp_perf_point){
		.is_optional = request->point.optional,
		.is_filtered = request_has(request, "process"),
		.watch = { address, length, is_relative, request_has(request, "rw") },
	};
	return site;
}

static struct diagnostic *resolve_address(const struct request *request)
{
	uint64_t address = request_number(request, "data", 0);
	struct diagnostic *problem = require_range(request, "length", 1, LONGEST_WATCH);
	int64_t length = 1;

	if (problem)
		return problem;
	while (length < request_number(request, "length", 1))
		length *= 2;
	if (address % length)
		return refuse(diagnostic_hint(request_problem(request, "data", "misaligned-watch",
							      "%#" PRIx64
							      " is not a multiple of %" PRId64,
							      address, length),
					      "the processor watches 1, 2, 4 or 8 aligned bytes"));

	struct site *site = add_watch(request, address, length, false);

	site->name = arena_printf("%s.data(%#" PRIx64 "%s", request->point.components.items[0].name,
				  address, strchr(site->name, ')'));
	return NULL;
}

static struct diagnostic *unknown_variable(const struct request *request, const char *name)
{
	struct diagnostic *problem = request_problem(request, "data", "no-match",
						     "the kernel has no variable '%s'", name);
	string_list names = { 0 };

	vector_each(symbol, kallsyms_of(request->session->kernel))
		if (!kallsym_is_code(symbol))
			vector_push(&names, symbol->name);
	if (!suggest(problem, name, &names))
		diagnostic_hint(problem, "give its address, as /proc/kallsyms shows it");
	return problem;
}

static bool is_per_cpu(struct kernel *kernel, const struct kallsym *symbol)
{
	const struct kallsym *start = kallsyms_find(kernel, "__per_cpu_start");
	const struct kallsym *end = kallsyms_find(kernel, "__per_cpu_end");

	return start && end && symbol->address >= start->address && symbol->address < end->address;
}

static struct diagnostic *resolve_symbol(const struct request *request, const char *name)
{
	struct kernel *kernel = request->session->kernel;
	const struct kallsym *symbol = kallsyms_find(kernel, name);
	const struct kallsym *anchor = kallsyms_find(kernel, SP_WATCH_ANCHOR);

	if (!symbol || !anchor || kallsym_is_code(symbol))
		return unknown_variable(request, name);
	if (is_per_cpu(kernel, symbol))
		return diagnostic_hint(request_problem(request, "data", "no-match",
						       "'%s' has a copy for each CPU", name),
				       "give the address of one copy");
	add_watch(request, symbol->address - anchor->address, 1, true);
	return NULL;
}

static struct diagnostic *resolve(const struct request *request)
{
	struct diagnostic *problem = require_config(request, "CONFIG_HAVE_HW_BREAKPOINT");
	const char *name = request_string(request, "data");
	const struct options *options = &request->session->options;
	const struct architecture *architecture = request->session->kernel->architecture;

	if (problem)
		return problem;
	if (!architecture->has_watchpoints)
		return diagnostic_hint(
			request_problem(request, "data", "no-watchpoints",
					"on %s a module's watchpoint would hang the kernel",
					architecture->name),
			"probe the functions that use the variable, or use 'perf record -e mem:ADDRESS'");
	if (request_has(request, "process") && !options->command && !options->targets.values.count)
		return diagnostic_hint(
			request_problem(request, "process", "unknown-program",
					"this probe point does not say which process"),
			"pass -c or -x");
	return name ? resolve_symbol(request, name) : resolve_address(request);
}

const struct probe_kind watchpoint_probes = {
	.forms =
		(const char *const[]){
			"kernel.data{(string),(number){,.length(number)}}.{write,rw}",
			"process.data(number){,.length(number)}.{write,rw}", NULL },
	.resolve = resolve,
};
