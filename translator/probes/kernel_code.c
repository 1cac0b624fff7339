/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions and statements of the kernel and its modules: kernel.*, module.* and kprobe.*. */
#include <inttypes.h>
#include <string.h>

#include "translator/debuginfo/kallsyms.h"
#include "translator/debuginfo/symbols.h"
#include "translator/probes/modules.h"
#include "translator/probes/spots.h"
#include "translator/probes/syscall_table.h"

#define MOST_ACTIVE 4096 /* the kernel's own limit for its tracing */
#define TEXT_START "_stext"

/*
 * The kernel allows probes on these, but they run whenever a probe fires or its output is passed
 * on, so that a probe on them mostly feeds itself.
 */
static const char *const self_feeding[] = {
	"*irq_work*",	     "*kprobe*",
	"*kretprobe*",	     "*rethook*",
	"*ftrace*",	     "*text_poke*",
	"*insn_slot*",	     "*_nofault*",
	"*atomic_notifier*", "*notifier_call_chain",
	"*_rcu_read_*lock*", "preempt_count_*",
};

/* These switch stacks or rewrite their return address, which a return probe cannot follow. */
static const char *const unreturning[] = {
	"__switch_to*", "ret_from_*", "*do_softirq_own_stack", "*call_on_*stack", "*_thunk*",
};

static bool is_among(const char *name, const char *const *patterns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (wildcard_matches(patterns[i], name))
			return true;
	return false;
}

static bool runs_without_traps(const struct session *session, const struct code_place *place)
{
	const char *holder =
		place->symbol ? arena_strndup(place->symbol, symbol_stem_length(place->symbol))
			      : place->function;

	for (const char *const *name = session->kernel->architecture->untrappable_functions; *name;
	     name++)
		if (wildcard_matches(*name, holder))
			return place->info->kind == DEBUGINFO_KERNEL;
	return false;
}

static struct diagnostic *check_spot(const struct spot *spot, bool is_wildcard)
{
	const struct request *request = &spot->request;
	const struct code_place *place = spot->place;
	const char *why = NULL;

	if (place->is_init && (is_wildcard || place->info->kind == DEBUGINFO_KERNEL))
		why = "its code is discarded after start-up";
	else if (request_has(request, "return") &&
		 is_among(place->function, unreturning, COUNT_OF(unreturning)))
		why = "it does not return on the stack that it was called on";
	else if ((is_wildcard || !request->session->options.guru) &&
		 runs_without_traps(request->session, place))
		why = "a CPU that is starting or resuming runs it before it can take a trap (-g overrides this)";
	else if (is_wildcard && is_among(place->function, self_feeding, COUNT_OF(self_feeding)))
		why = "probes themselves run it, so it is probed only by its exact name";
	if (!why)
		return NULL;
	return request_problem(request, "function", "unsafe-function", "cannot probe '%s': %s",
			       place->function, why);
}

/* Names are not unique in the kernel, so an address counts from the start of its text. */
static const char *location_fields(const struct code_place *place)
{
	const char *module = module_name(place->info);
	const char *symbol = place->symbol ? place->symbol : place->function;
	uint64_t offset = place->offset;
	static uint64_t text_start;

	if (module)
		return arena_printf(
			".module = %s, .symbol = %s, .offset = %#" PRIx64, c_string_or_null(module),
			c_string_or_null(arena_printf("%s:%s", module, symbol)), offset);
	if (place->address &&
	    (text_start || debuginfo_symbol_address(place->info, TEXT_START, &text_start))) {
		symbol = TEXT_START;
		offset = place->address - text_start;
	}
	return arena_printf(".symbol = %s, .offset = %#" PRIx64, c_string_or_null(symbol), offset);
}

static struct site *add_kprobe_site(const struct request *request, const char *location,
				    int64_t caller, bool is_one_of_many)
{
	AUTO_BUFFER struct buffer fields = { 0 };
	int64_t most_active =
		request_number(request, "maxactive", request_define(request, "KRETACTIVE", 0));

	if (caller && !request_define(request, "STAP_CALLEE_MATCHALL", 0))
		buffer_printf(&fields, ", .caller = %" PRId64, caller);
	if (most_active > 0 && request_has(request, "return"))
		buffer_printf(&fields, ", .max_active = %" PRId64,
			      most_active < MOST_ACTIVE ? most_active : MOST_ACTIVE);
	if (is_one_of_many || request->point.optional)
		buffer_puts(&fields, ", .from_wildcard = 1");
	return add_site(request, "kprobe", SITE_ATOMIC, "%s%s", location, buffer_text(&fields));
}

static bool has_wildcard(const struct request *request)
{
	const char *text = request_string(request, "function");

	if (!text)
		text = request_string(request, "statement");
	return text && is_pattern(arena_strndup(text, strcspn(text, "@")));
}

static struct diagnostic *add_spots(const struct request *request, struct debuginfo *info)
{
	spot_list spots = { 0 };
	struct diagnostic *first_problem = find_spots(request, info, &spots);
	bool is_wildcard = has_wildcard(request);

	vector_each(spot, &spots) {
		struct diagnostic *problem = check_spot(spot, is_wildcard);

		keep_first(&first_problem, problem);
		if (!problem)
			describe_site(add_kprobe_site(&spot->request, location_fields(spot->place),
						      spot->caller, spot->is_one_of_many),
				      spot);
	}
	return first_problem;
}

static struct diagnostic *resolve_absolute(const struct request *request)
{
	struct diagnostic *problem = require_guru(request, "absolute");
	int64_t address = request_number(request, "statement", 0);

	if (!problem)
		add_kprobe_site(request, arena_printf(".offset = %#" PRIx64, address), 0, false);
	return problem;
}

/* kprobe.function takes a symbol as it is, such as "f.isra.0", or one of any module. */
static struct diagnostic *resolve_symbol(const struct request *request)
{
	const char *name = request_string(request, "function");
	size_t count_before = request->sites->count;
	struct diagnostic *problem = for_each_module(request, add_spots);
	struct kernel *kernel = request->session->kernel;

	if (request->sites->count > count_before || request_has(request, "module") ||
	    is_pattern(name))
		return problem;
	if (kallsyms_of(kernel)->count) {
		if (!kallsyms_find(kernel, name))
			for_each_likely_module(request, name, add_spots);
		return problem;
	}

	/* Nothing is known of this kernel's symbols, so it is asked when the script starts. */
	struct site *site = add_kprobe_site(
		request, arena_printf(".symbol = %s", c_string_or_null(name)), 0, false);

	site->function = name;
	if (request_has(request, "return"))
		pair_with_entry(site, NULL);
	return NULL;
}

/* Leaves a site that only names the module. */
static struct diagnostic *note_module(const struct request *request, struct debuginfo *info)
{
	if (symbol_named(info, request_string(request, "function")))
		add_site(request, NULL, SITE_ATOMIC, "%s", "")->object = module_name(info);
	return NULL;
}

/* Where a function that the kernel lacks has gone, if that can be told. */
static struct diagnostic *explain_moved(const struct request *request)
{
	const char *name = request_string(request, "function"), *remedy = NULL;
	struct request inquiry = *request;
	site_list holders = { 0 };

	if (!name || !request_has(request, "kernel") || request->point.optional ||
	    is_pattern(name) || kallsyms_find(request->session->kernel, name))
		return NULL;
	inquiry.sites = &holders;
	if (strncasecmp(name, "sys_", strlen("sys_")) == 0 && syscall_named(name + strlen("sys_")))
		remedy = arena_printf("for the system call, write syscall.%s",
				      name + strlen("sys_"));
	else
		for_each_likely_module(&inquiry, name, note_module);
	if (holders.count)
		remedy = arena_printf("it is in a module; write module(\"%s\") in place of kernel",
				      holders.items[0]->object);
	if (!remedy)
		return NULL;
	return diagnostic_hint(request_problem(request, "function", "no-match",
					       "no match for function '%s' in the kernel", name),
			       "%s", remedy);
}

static struct diagnostic *resolve_source(const struct request *request)
{
	size_t count_before = request->sites->count;
	struct diagnostic *problem = for_each_module(request, add_spots);

	return request->sites->count > count_before ? NULL : explain_moved(request) ?: problem;
}

static struct diagnostic *resolve(const struct request *request)
{
	struct diagnostic *problem = require_config(request, "CONFIG_KPROBES");

	if (!problem)
		problem = require_range(request, "maxactive", 1, INT32_MAX);
	if (problem)
		return problem;
	if (request_has(request, "absolute"))
		return resolve_absolute(request);
	if (request_has(request, "kprobe"))
		return resolve_symbol(request);
	return resolve_source(request);
}

#define RETURN_FORMS ".return{,.maxactive(number)}"

static const char *const forms[] = {
	"{kernel,module(string)}." SPOT_FORMS(RETURN_FORMS),
	"kprobe{,.module(string)}.function(string){,.call," RETURN_FORMS "}",
	"{kernel,kprobe}.statement(number).absolute",
	NULL,
};

const struct probe_kind kernel_code_probes = { .forms = forms, .resolve = resolve };
