/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions and statements of the kernel and its modules: kernel.*, module.* and kprobe.*. */
#include <string.h>

#include "translator/debuginfo/kallsyms.h"
#include "translator/debuginfo/symbols.h"
#include "translator/probes/modules.h"
#include "translator/probes/code_sites.h"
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

/* A return probe on one of these loses track of its call, and the kernel then panics. */
static const char *const unreturning[] = {
	/* They switch stacks or rewrite their return address. */
	"__switch_to*",
	"ret_from_*",
	"*do_softirq_own_stack",
	"*call_on_*stack",
	"*_thunk*",
	/* They power the CPU down, and it resumes elsewhere; or they return twice. */
	"psci_*suspend*",
	"psci_*cpu_off",
	"__invoke_psci_fn_*",
	"*arm_smccc_*",
	"__psci_cpu_*",
	"__cpu_suspend_enter",
	"do_suspend_lowlevel",
	"*acpi_enter_sleep_state",
	"acpi_hw_*_sleep",
	"acpi_hw_write*",
	"acpi_os_write_port",
	"acpi_os_enter_sleep",
	"swsusp_arch_*",
	"swsusp_save",
};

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

static struct diagnostic *check_code_site(const struct code_site *code_site, bool is_wildcard)
{
	const struct request *request = &code_site->request;
	const struct code_place *place = code_site->place;
	const char *why = NULL;

	if (place->is_init && (is_wildcard || place->info->kind == DEBUGINFO_KERNEL))
		why = "its code is discarded after start-up";
	else if (request_has(request, "return") &&
		 matches_any(place->function, unreturning, COUNT_OF(unreturning)))
		why = "it does not return on the stack that it was called on";
	else if ((is_wildcard || !request->session->options.guru) &&
		 runs_without_traps(request->session, place))
		why = "a CPU that is starting or resuming runs it before it can take a trap (-g overrides this)";
	else if (is_wildcard && matches_any(place->function, self_feeding, COUNT_OF(self_feeding)))
		why = "probes themselves run it, so it is probed only by its exact name";
	if (!why)
		return NULL;
	return request_problem(request, "function", "unsafe-function", "cannot probe '%s': %s",
			       place->function, why);
}

/* Names are not unique in the kernel, so an address counts from the start of its text. */
static struct sp_kprobe_point point_at(const struct code_place *place)
{
	const char *module = module_name(place->info);
	const char *symbol = place->symbol ? place->symbol : place->function;
	uint64_t offset = place->offset, text_start;

	if (module)
		return (struct sp_kprobe_point){ .module = module,
						 .symbol = arena_printf("%s:%s", module, symbol),
						 .offset = offset };
	if (place->address && debuginfo_symbol_address(place->info, TEXT_START, &text_start)) {
		symbol = TEXT_START;
		offset = place->address - text_start;
	}
	return (struct sp_kprobe_point){ .symbol = symbol, .offset = offset };
}

static struct site *add_kprobe_site(const struct request *request, struct sp_kprobe_point point,
				    int64_t caller, bool is_one_of_many)
{
	struct site *site = add_site(request, PROVIDER_KPROBE, SITE_ATOMIC);
	int64_t most_active =
		request_number(request, "maxactive", request_define(request, "KRETACTIVE", 0));

	if (!request_define(request, "STAP_CALLEE_MATCHALL", 0))
		point.caller = caller;
	if (most_active > 0 && request_has(request, "return"))
		point.max_active = most_active < MOST_ACTIVE ? most_active : MOST_ACTIVE;
	point.from_wildcard = is_one_of_many || request->point.optional;
	site->kprobe = point;
	return site;
}

static bool has_wildcard(const struct request *request)
{
	const char *text = request_string(request, "function");

	if (!text)
		text = request_string(request, "statement");
	return text && is_pattern(arena_strndup(text, strcspn(text, "@")));
}

/* Whoever asks for "f.isra.0" knows that it is a clone. */
static bool names_symbol(const struct request *request, const struct code_place *place)
{
	const char *name = request_string(request, "function");

	return name && strchr(name, '.') && place->symbol && !strcmp(name, place->symbol);
}

struct code_search {
	const struct request *request;
	bool is_wildcard;
};

static struct diagnostic *add_code_site(const struct code_site *code_site, const void *data)
{
	const struct code_search *search = data;
	struct diagnostic *problem = check_code_site(code_site, search->is_wildcard);

	if (problem)
		return problem;

	struct sp_kprobe_point point = point_at(code_site->place);

	if (!names_symbol(search->request, code_site->place))
		point.argument_layout = code_argument_layout(code_site->place);
	describe_site(add_kprobe_site(&code_site->request, point, code_site->caller,
				      code_site->is_one_of_many),
		      code_site);
	return NULL;
}

static struct diagnostic *add_code_sites(const struct request *request, struct debuginfo *info)
{
	const struct code_search search = { request, has_wildcard(request) };

	return for_each_code_site(request, info, add_code_site, &search);
}

static struct diagnostic *resolve_absolute(const struct request *request)
{
	struct diagnostic *problem = require_guru(request, "absolute");
	int64_t address = request_number(request, "statement", 0);

	if (!problem)
		add_kprobe_site(request, (struct sp_kprobe_point){ .offset = address }, 0, false);
	return problem;
}

/* kprobe.function takes a symbol as it is, such as "f.isra.0", or one of any module. */
static struct diagnostic *resolve_symbol(const struct request *request)
{
	const char *name = request_string(request, "function");
	size_t count_before = request->sites->count;
	struct diagnostic *problem = for_each_module(request, add_code_sites);
	struct kernel *kernel = request->session->kernel;

	if (request->sites->count > count_before || request_has(request, "module") ||
	    is_pattern(name))
		return problem;
	if (kallsyms_of(kernel)->count) {
		if (!kallsyms_find(kernel, name))
			for_each_likely_module(request, name, add_code_sites);
		return problem;
	}

	/* Nothing is known of this kernel's symbols, so it is asked when the script starts. */
	struct code_place place = { &(struct debuginfo){ .kind = DEBUGINFO_KERNEL },
				    .function = name };

	problem =
		check_code_site(&(struct code_site){ .request = *request, .place = &place }, false);
	if (problem)
		return problem;

	struct site *site =
		add_kprobe_site(request, (struct sp_kprobe_point){ .symbol = name }, 0, false);

	site->function = name;
	if (request_has(request, "return"))
		pair_with_entry(site, NULL);
	return NULL;
}

/* Leaves a site that only names the module. */
static struct diagnostic *note_module(const struct request *request, struct debuginfo *info)
{
	if (symbol_named(info, request_string(request, "function")))
		add_site(request, PROVIDER_NONE, SITE_ATOMIC)->object = module_name(info);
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
	struct diagnostic *problem = for_each_module(request, add_code_sites);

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
	"{kernel,module(string)}." CODE_SITE_FORMS(RETURN_FORMS),
	"kprobe{,.module(string)}.function(string){,.call," RETURN_FORMS "}",
	"{kernel,kprobe}.statement(number).absolute",
	NULL,
};

const struct probe_kind kernel_code_probes = { .forms = forms, .resolve = resolve };
