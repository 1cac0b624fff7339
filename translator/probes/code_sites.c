/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the components of a probe point to sites in the code of a program, kernel or module. */
#include "translator/probes/code_sites.h"

#include <inttypes.h>
#include <string.h>

#include "translator/variables/scope.h"

#define DEEPEST_CALLEES 16

typedef VECTOR(struct code_site) code_site_list;

struct search {
	const struct request *request;
	const char *component; /* "function" or "statement" */
	bool is_broad;
	code_site_list *code_sites; /* found, and not yet visited */
};

static void add_code_site(const struct search *search, struct request request,
			  struct code_place *place, const struct code_place *return_place)
{
	struct code_site code_site = { .request = request,
				       .place = place,
				       .deepest = request_number(search->request, "callees", 1),
				       .is_one_of_many = search->is_broad };

	if (place->is_entry && request_has(&request, "function") &&
	    !request_has(&request, "return") && !place->label)
		code_site.place = code_after_prologue(place);
	code_site.has_frame = code_site.place->address != place->address;
	if (return_place)
		code_site.caller = (int64_t)(return_place->address - code_site.place->address);
	vector_push(search->code_sites, code_site);
}

static struct request naming(const struct search *search, const struct code_place *place)
{
	/* A kprobe point names a symbol, and no source line. */
	const char *symbol = place->symbol ? place->symbol : place->function;

	return request_with(search->request, search->component,
			    request_has(search->request, "kprobe") ? symbol
								   : code_place_text(place));
}

static enum code_instances instances_wanted(const struct request *request)
{
	if (request_has(request, "inline"))
		return CODE_INLINED;
	if (request_has(request, "call") || request_has(request, "return") ||
	    request_has(request, "exported") || request_has(request, "kprobe"))
		return CODE_OUT_OF_LINE;
	return CODE_ANY;
}

static struct error *add_labels(const struct search *search, const struct code_place *function)
{
	code_list labels = { 0 };
	struct error *error =
		code_find_labels(function, request_string(search->request, "label"), &labels);

	vector_each(label, &labels) {
		struct request request = naming(search, *label);

		add_code_site(search, request_with(&request, "label", (*label)->label), *label,
			      NULL);
	}
	return error;
}

static struct code_site *find_call(const struct search *search, const struct code_call *call)
{
	const struct code_place *body = code_after_prologue(call->callee);

	for (size_t i = 0; i < search->code_sites->count; i++) {
		struct code_site *code_site = &search->code_sites->items[i];
		const struct code_place *place = code_site->has_frame ? body : call->callee;

		if (code_site->place->address == place->address &&
		    strcmp(code_site->place->function, place->function) == 0 &&
		    code_site->caller ==
			    (call->return_place
				     ? (int64_t)(call->return_place->address - place->address)
				     : 0))
			return code_site;
	}
	return NULL;
}

/* False if that chain has led to the site before, with at least as much depth left. */
static bool add_chain(struct code_site *code_site, struct call_chain chain)
{
	vector_each(known, &code_site->chains) {
		if (known->first_return != chain.first_return)
			continue;
		if (known->depth >= chain.depth)
			return false;
		known->depth = chain.depth;
		return true;
	}
	vector_push(&code_site->chains, chain);
	return true;
}

/* The request for one callee, which is spelled .callee("NAME") even if it came from .callees. */
static struct request naming_callee(const struct search *search, const struct code_place *function,
				    const struct code_place *callee)
{
	struct request request = naming(search, function);

	vector_each(component, &request.point.components)
		if (strcmp(component->name, "callees") == 0)
			component->name = "callee";
	return request_with(&request, "callee", code_place_text(callee));
}

static struct error *add_callees(const struct search *search, const struct code_place *function,
				 struct call_chain chain)
{
	const char *pattern = request_string(search->request, "callee");
	call_list calls = { 0 };
	struct error *error = code_find_callees(function, pattern ? pattern : "*", &calls);

	vector_each(call, &calls) {
		struct call_chain longer = { chain.first_return, chain.depth - 1 };

		if (error ||
		    (call->callee->is_inlined && instances_wanted(search->request) != CODE_ANY))
			continue;
		if (!longer.first_return && call->return_place)
			longer.first_return = call->return_place->address;

		struct code_site *code_site = find_call(search, call);

		if (!code_site) {
			add_code_site(search, naming_callee(search, function, call->callee),
				      call->callee, call->return_place);
			code_site = &search->code_sites->items[search->code_sites->count - 1];
		}
		if (add_chain(code_site, longer) && longer.depth)
			error = add_callees(search, call->callee, longer);
	}
	return error;
}

static bool wants_callees(const struct request *request)
{
	return request_has(request, "callee") || request_has(request, "callees");
}

static struct error *add_code_sites_of(const struct search *search, struct code_place *place)
{
	const struct request *request = search->request;

	if (request_has(request, "label"))
		return add_labels(search, place);
	if (wants_callees(request))
		return add_callees(search, place,
				   (struct call_chain){ 0, request_number(request, "callees", 1) });
	if ((place->is_exported || !request_has(request, "exported")) &&
	    (place->is_entry || !request_has(request, "return")))
		add_code_site(search, naming(search, place), place, NULL);
	return NULL;
}

/* Scripts add "@FILE" out of habit. A name that only one function has can do without it. */
static bool find_by_name_alone(const struct request *request, struct debuginfo *info,
			       const struct code_pattern *pattern, code_list *places)
{
	struct code_pattern anywhere = { .function = pattern->function };
	code_list found = { 0 };

	if (!pattern->file || is_pattern(pattern->function) || debuginfo_has_dwarf(info))
		return false;
	error_free(code_find_functions(info, &anywhere, instances_wanted(request), &found));
	if (found.count != 1)
		return false;
	diagnostic_report(diagnostic_hint(
		diagnostic_new(WARNING, "unchecked-file", request->point.span,
			       "without DWARF the file of '%s' is not known; probing the only "
			       "function of that name",
			       pattern->function),
		"leave out \"@%s\", or %s", pattern->file, debuginfo_remedy(info)));
	*places = found;
	return true;
}

static struct error *find_places(struct search *search, struct debuginfo *info,
				 struct code_pattern *pattern, code_list *places)
{
	const struct request *request = search->request;

	if (!pattern->function)
		return code_find_address(info, request_number(request, search->component, 0),
					 places);
	if (request_has(request, "statement"))
		return code_find_statements(info, pattern, request_has(request, "nearest"), places);
	if (find_by_name_alone(request, info, pattern, places))
		return NULL;
	return code_find_functions(info, pattern,
				   wants_callees(request) ? CODE_ANY : instances_wanted(request),
				   places);
}

/* Why none of the functions that were found suits the rest of the probe point. */
static struct diagnostic *explain_unsuited(const struct request *request, const char *text)
{
	if (request_has(request, "label"))
		return diagnostic_hint(request_problem(request, "label", "unknown-label",
						       "no label in '%s' matches '%s'", text,
						       request_string(request, "label")),
				       "-l with .label(\"*\") lists those that the compiler kept");
	if (wants_callees(request))
		return diagnostic_hint(
			request_problem(request, "function", "unknown-callee",
					"'%s' makes no matching call", text),
			"only direct calls within one file are known, and only in optimised code");
	if (request_has(request, "exported"))
		return diagnostic_hint(request_problem(request, "exported", "not-exported",
						       "'%s' is not exported", text),
				       "leave out .exported");
	return diagnostic_hint(request_problem(request, "return", "not-an-entry",
					       "'%s' is not the entry of a function", text),
			       "a return probe needs a function's first address");
}

static struct diagnostic *explain_missing(const struct search *search, struct debuginfo *info,
					  const struct code_pattern *pattern, const char *text)
{
	const struct request *request = search->request;
	enum code_instances wanted = instances_wanted(request);
	struct diagnostic *problem =
		request_problem(request, search->component, "no-match",
				"no match for %s '%s' in %s", search->component, text,
				info->kind == DEBUGINFO_KERNEL ? "the kernel" : info->name);
	code_list others = { 0 };

	if (!pattern->function)
		return problem;
	if (wanted != CODE_ANY)
		error_free(code_find_functions(info, pattern, CODE_ANY, &others));
	if (others.count && wanted == CODE_INLINED)
		return diagnostic_hint(problem, "it is not inlined anywhere; leave out .inline");
	if (others.count)
		return diagnostic_hint(
			problem, "it is always inlined, so it has no call or return; probe it "
				 "with no suffix, or probe its caller");

	const char *hint = code_suggest(info, pattern);

	return hint ? diagnostic_hint(problem, "%s", hint) : problem;
}

struct diagnostic *for_each_code_site(const struct request *request, struct debuginfo *info,
				      code_site_visitor *visit, const void *data)
{
	const char *component = request_has(request, "statement") ? "statement" : "function";
	const char *text = request_string(request, component);
	code_site_list code_sites = { 0 };
	struct search search = { request, component, wants_callees(request), &code_sites };
	struct diagnostic *problem = require_range(request, "callees", 1, DEEPEST_CALLEES);
	struct code_pattern pattern = { 0 };
	code_list places = { 0 };
	bool has_site = false;
	struct error *error = text ? code_pattern_parse(text, &pattern) : NULL;

	if (error)
		return refuse(request_error(request, component, "bad-pattern", error));
	if (problem)
		return problem;
	if (!text)
		text = arena_printf("%#" PRIx64, request_number(request, component, 0));

	error = find_places(&search, info, &pattern, &places);
	search.is_broad |= is_pattern(text) || places.count > 1;
	for (size_t i = 0; i < places.count && !error; i++) {
		error = add_code_sites_of(&search, places.items[i]);
		/* A later function may add a chain to a callee's site. */
		if (wants_callees(request) && !error && i + 1 < places.count)
			continue;
		vector_each(code_site, &code_sites)
			keep_first(&problem, visit(code_site, data));
		has_site |= code_sites.count > 0;
		code_sites.count = 0;
	}
	if (error)
		return request_error(request, component, "no-debuginfo", error);
	if (has_site)
		return problem;
	return places.count ? explain_unsuited(request, text)
			    : explain_missing(&search, info, &pattern, text);
}

/* A provider checks a callee's own caller. The rest of the chain needs a backtrace. */
static struct node *chain_condition(const struct code_site *code_site)
{
	const struct span span = code_site->request.point.span;
	const char *function = request_has(&code_site->request, "process") ? "__is_under_user"
									   : "__is_under_kernel";
	struct node *condition = NULL;

	if (request_define(&code_site->request, "STAP_CALLEE_MATCHALL", 0))
		return NULL;
	vector_each(chain, &code_site->chains) {
		int64_t offset = (int64_t)(chain->first_return - code_site->place->address);

		if (!chain->first_return || offset == code_site->caller)
			return NULL;

		struct node *test = node_call(span, function, 2, node_number(span, offset),
					      node_number(span, code_site->deepest));

		condition = condition ? node_binary(span, OP_OR, condition, test) : test;
	}
	return condition;
}

void describe_site(struct site *site, const struct code_site *code_site)
{
	site->condition = chain_condition(code_site);
	site->function = code_site->place->function;
	site->object = code_site->place->info->name;
	if (request_has(&code_site->request, "return")) {
		site->scope = scope_at_return(code_site->place);
		pair_with_entry(site, scope_at(code_site->place));
	} else {
		site->scope = scope_at(code_site->place);
	}
}
