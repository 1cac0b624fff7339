/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sampling and counting perf events, by number or by name. */
#include <linux/perf_event.h>
#include <spile/providers/timer.h>

#include "translator/probes/programs.h"

#define DEFAULT_PERIOD 1000000
#define HIGHEST_FREQUENCY (1000000000 / SP_TIMER_SHORTEST)

/* Each list is in the order of the kernel's numbers. */
static const char *const hardware_events[] = {
	"cpu_cycles",
	"instructions",
	"cache_references",
	"cache_misses",
	"branch_instructions",
	"branch_misses",
	"bus_cycles",
	"stalled_cycles_frontend",
	"stalled_cycles_backend",
	"ref_cpu_cycles",
};
static const char *const software_events[] = {
	"cpu_clock",	    "task_clock",	"page_faults",
	"context_switches", "cpu_migrations",	"page_faults_min",
	"page_faults_maj",  "alignment_faults", "emulation_faults",
};
static const char *const caches[] = { "l1d", "l1i", "ll", "dtlb", "itlb", "bpu", "node" };
static const char *const cache_operations[] = { "read", "write", "prefetch" };
static const char *const cache_results[] = { "access", "miss" };

static void write_alias(struct buffer *text, const char *group, const char *name, int type,
			size_t config)
{
	buffer_printf(text, "probe perf.%s.%s = perf.type(%d).config(%zu) {}\n", group, name, type,
		      config);
}

static void write_aliases(const struct session *session UNUSED, const char *family UNUSED,
			  struct buffer *text, struct buffer *exact_text UNUSED)
{
	for (size_t i = 0; i < COUNT_OF(hardware_events); i++)
		write_alias(text, "hw", hardware_events[i], PERF_TYPE_HARDWARE, i);
	for (size_t i = 0; i < COUNT_OF(software_events); i++)
		write_alias(text, "sw", software_events[i], PERF_TYPE_SOFTWARE, i);
	for (size_t cache = 0; cache < COUNT_OF(caches); cache++)
		for (size_t operation = 0; operation < COUNT_OF(cache_operations); operation++)
			for (size_t result = 0; result < COUNT_OF(cache_results); result++)
				write_alias(text, "hw_cache",
					    arena_printf("%s.%s.%s", caches[cache],
							 cache_operations[operation],
							 cache_results[result]),
					    PERF_TYPE_HW_CACHE,
					    cache | operation << 8 | result << 16);
}

static void add_counter(const struct request *request, const struct sp_process_choice *choice)
{
	add_site(request, PROVIDER_COUNTER, SITE_ATOMIC)->counter = (struct sp_counter_point){
		.name = request_string(request, "counter"),
		.type = request_number(request, "type", 0),
		.config = request_number(request, "config", 0),
		.is_optional = request->point.optional,
		.processes = choice ? *choice : (struct sp_process_choice){ 0 },
	};
}

static void add_sampler(const struct request *request, const struct sp_process_choice *choice)
{
	int64_t period = request_number(request, "sample", DEFAULT_PERIOD);

	add_site(request, PROVIDER_PERF, SITE_ATOMIC)->perf = (struct sp_perf_point){
		.type = request_number(request, "type", 0),
		.config = request_number(request, "config", 0),
		.period = request_number(request, "hz", period),
		.is_frequency = request_has(request, "hz"),
		.is_optional = request->point.optional,
		.is_filtered = choice != NULL,
		.processes = choice ? *choice : (struct sp_process_choice){ 0 },
	};
}

static void add_event(const struct request *request, const struct sp_process_choice *choice)
{
	if (request_has(request, "counter"))
		add_counter(request, choice);
	else
		add_sampler(request, choice);
}

static struct diagnostic *check_numbers(const struct request *request)
{
	int64_t type = request_number(request, "type", 0);
	bool is_clock = type == PERF_TYPE_SOFTWARE &&
			request_number(request, "config", 0) <= PERF_COUNT_SW_TASK_CLOCK;
	struct diagnostic *problem = require_range(request, "type", 0, INT32_MAX);

	if (type == PERF_TYPE_BREAKPOINT)
		return refuse(diagnostic_hint(request_problem(request, "type", "out-of-range",
							      "a breakpoint needs an address"),
					      "use kernel.data"));
	keep_first(&problem, require_range(request, "hz", 1, HIGHEST_FREQUENCY));
	keep_first(&problem,
		   require_range(request, "sample", is_clock ? SP_TIMER_SHORTEST : 1, INT64_MAX));
	return problem;
}

static struct diagnostic *resolve(const struct request *request)
{
	const struct options *options = &request->session->options;
	struct diagnostic *problem = require_config(request, "CONFIG_PERF_EVENTS");

	keep_first(&problem, check_numbers(request));
	if (problem)
		return problem;
	if (!request_has(request, "process")) {
		add_event(request, NULL);
		return NULL;
	}
	if (!request_component(request, "process")->argument && !options->command &&
	    !options->targets.values.count)
		return unnamed_program(request);
	return for_each_process_choice(request, add_event);
}

static const char *const forms[] = {
	"perf.type(number).config(number){,.sample(number),.hz(number)}{,.process{,(string),(number)}}",
	"perf.type(number).config(number).process{,(string),(number)}.{sample,hz}(number)",
	"perf.type(number).config(number){,.process{,(string),(number)}}.counter(string)",
	NULL,
};

const struct probe_kind perf_probes = {
	.forms = forms,
	.resolve = resolve,
	.alias_families = (const char *const[]){ "perf", NULL },
	.write_aliases = write_aliases,
};
