/* SPDX-License-Identifier: GPL-2.0-or-later */
/* System calls: kernel.syscall, which the syscall aliases stand on, process.syscall and
 * tp_syscall(). */
#include <string.h>

#include "lib/util/name_table.h"
#include "lib/util/text.h"
#include "translator/probes/programs.h"
#include "translator/probes/syscall_table.h"
#include "translator/variables/scope.h"

static void add_computed(struct scope *scope, const char *name, const char *function,
			 const char *setter, bool is_hidden)
{
	scope_add(scope, (struct scope_variable){
				 .name = name,
				 .value = node_call((struct span){ 0 }, function, 0),
				 .setter = setter,
				 .is_hidden = is_hidden,
			 });
}

static void add_registers(struct scope *scope, const char *name, bool is_hidden)
{
	scope_add(scope, (struct scope_variable){
				 .name = name,
				 .type_text = "struct pt_regs *",
				 .value = node_call((struct span){ 0 }, "__syscall_registers", 0),
				 .is_hidden = is_hidden });
}

static struct scope_variable argument_variable(const struct syscall *call, unsigned int index)
{
	struct scope_variable variable = { .argument = index };

	if (!call) {
		variable.name = arena_printf("arg%u", index + 1);
		return variable;
	}

	const struct syscall_argument *argument = &call->arguments[index];

	variable.name = argument_name(argument);
	variable.type_text = argument_pointer_type(argument);
	if (!variable.type_text)
		variable.type = ctype_integer(argument->format->size, argument->format->is_signed);
	return variable;
}

/* `call` is NULL for any call. A call's arguments are still in their registers at its return. */
static struct scope *scope_of(const struct syscall *call, bool is_return)
{
	struct scope *scope = scope_new(NULL);

	add_computed(scope, "syscall", "__syscall_number", NULL, call != NULL);
	for (unsigned int i = 0; call ? !!call->arguments[i].format : i < SP_SYSCALL_ARGUMENTS;
	     i++) {
		struct scope_variable variable = argument_variable(call, i);

		variable.setter = is_return ? NULL : arena_printf("__syscall_set_%u", i);
		scope_add(scope, variable);
	}
	if (is_return)
		add_computed(scope, "return", "__syscall_result", "__syscall_set_result", false);
	/* The raw tracepoints' names. */
	add_registers(scope, "regs", true);
	if (is_return)
		add_computed(scope, "ret", "__syscall_result", "__syscall_set_result", true);
	else if (!call)
		add_computed(scope, "id", "__syscall_number", NULL, true);
	return scope;
}

static struct site *add_call(const struct request *request, const struct syscall *call,
			     const struct sp_process_choice *choice)
{
	bool is_return = request_has(request, "return");
	struct site *site = add_site(request, PROVIDER_SYSCALL, SITE_ATOMIC);

	site->syscall.row = call ? call - syscalls + 1 : 0;
	site->syscall.is_filtered = choice != NULL;
	if (choice)
		site->syscall.processes = *choice;
	site->function = call ? arena_printf("sys_%s", call->name) : NULL;
	site->scope = scope_of(call, is_return);
	if (is_return)
		pair_with_entry(site, scope_of(call, false));
	return site;
}

static void add_process(const struct request *request, const struct sp_process_choice *choice)
{
	add_call(request, NULL, choice);
}

static struct diagnostic *resolve_named(const struct request *request, const char *pattern)
{
	size_t prefix_length = strlen(IDLE_SYSCALL_PREFIX), count_before = request->sites->count;
	bool is_idle = strncmp(pattern, IDLE_SYSCALL_PREFIX, prefix_length) == 0;
	string_list names = { 0 };

	for (const struct syscall *call = syscalls; call->name; call++) {
		if (!wildcard_matches(pattern + (is_idle ? prefix_length : 0), call->name) ||
		    (call->result == SP_RESULT_NONE && request_has(request, "return") && !is_idle))
			continue;

		struct request exact =
			is_idle ? *request : request_with(request, "syscall", call->name);
		struct site *site = add_call(&exact, call, NULL);

		if (is_idle && site->entry)
			site->entry->provider = PROVIDER_NONE;
		if (is_idle)
			site->provider = PROVIDER_NONE;
	}
	if (request->sites->count > count_before)
		return NULL;
	if (syscall_named(pattern))
		return request_problem(request, "return", "no-match", "%s never returns", pattern);

	struct diagnostic *problem = request_problem(request, "syscall", "no-match",
						     "no system call matches '%s'", pattern);

	for (const struct syscall *call = syscalls; call->name; call++)
		vector_push(&names, call->name);
	suggest(problem, pattern, &names);
	return problem;
}

/* SystemTap's names are those of the kernel's __NR_ constants, as in "~compat_chown32". */
static const struct syscall *call_of_constant(const char *name)
{
	static const char *const prefixes[] = { "~", "compat_", "ia32_" };
	static const char *const suffixes[] = { "_time64", "_64", "32", "64" };

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (starts_with(name, prefixes[i]))
			name += strlen(prefixes[i]);
	for (size_t i = 0; !syscall_named(name) && i < COUNT_OF(suffixes); i++)
		if (ends_with(name, suffixes[i]))
			name = arena_strndup(name, strlen(name) - strlen(suffixes[i]));
	return syscall_named(name);
}

/* Its variables are the raw tracepoint's. A name is for 32-bit tasks if it starts with "~". */
static void add_raw_call(const struct request *request, const struct syscall *call, bool is_32bit)
{
	const struct span span = request->point.span;
	struct site *site = add_call(request, call, NULL);
	struct scope *scope = scope_new(NULL);

	add_registers(scope, "arg1", false);
	add_computed(scope, "arg2",
		     request_has(request, "return") ? "__syscall_result" : "__syscall_number", NULL,
		     false);
	site->scope = scope;
	if (site->entry) {
		site->entry->scope = scope = scope_new(NULL);
		add_registers(scope, "arg1", false);
		add_computed(scope, "arg2", "__syscall_number", NULL, false);
	}
	site->condition = node_binary(span, OP_EQUAL, node_call(span, "probing_32bit_app", 0),
				      node_number(span, is_32bit));
}

static struct diagnostic *resolve_list(const struct request *request, const char *list)
{
	struct name_table listed[2] = { 0 }; /* by is_32bit */
	size_t count_before = request->sites->count;

	for (const char *name = list; *name; name += strcspn(name, ","), name += *name == ',') {
		const struct syscall *call =
			call_of_constant(arena_strndup(name, strcspn(name, ",=")));
		bool is_32bit = *name == '~';

		if (call && !name_table_get(&listed[is_32bit], call->name)) {
			name_table_put(&listed[is_32bit], call->name, call);
			add_raw_call(request, call, is_32bit);
		}
	}
	if (request->sites->count > count_before)
		return NULL;
	return diagnostic_hint(request_problem(request, "tp_syscall", "no-match",
					       "'%s' names no system call", list),
			       "stap -l 'syscall.*' lists them");
}

static struct diagnostic *resolve(const struct request *request)
{
	struct diagnostic *problem = require_config(request, "CONFIG_TRACEPOINTS");

	if (problem)
		return problem;
	if (request_has(request, "process"))
		return for_each_process_choice(request, add_process);
	if (request_has(request, "tp_syscall"))
		return resolve_list(request, request_string(request, "tp_syscall"));
	if (request_string(request, "syscall"))
		return resolve_named(request, request_string(request, "syscall"));
	add_call(request, NULL, NULL);
	return NULL;
}

static const char *const forms[] = {
	"kernel.syscall{,(string)}{,.call,.return{,.maxactive(number)}}",
	"process{,(string),(number)}.syscall{,.return}",
	"tp_syscall(string){,.return}",
	NULL,
};

const struct probe_kind syscall_probes = {
	.forms = forms,
	.resolve = resolve,
	.alias_families = (const char *const[]){ "syscall", "nd_syscall", "nd1_syscall",
						 "nd2_syscall", "tp_syscall", "dw_syscall", NULL },
	.write_aliases = write_syscall_aliases,
};
