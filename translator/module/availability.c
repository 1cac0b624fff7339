// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/module/availability.h"

#include "lib/util/text.h"
#include "translator/module/elf_file.h"
#include "translator/module/exports.h"
#include "translator/module/link.h"
#include "translator/module/runtime.h"
#include "translator/module/runtime_sources.h"

/* Without these options the kernel's headers have stubs, so a module might build and do nothing. */
static const struct requirement {
	const char *symbol, *option, *facility;
} requirements[] = {
	{ "init_module", "CONFIG_MODULE_UNLOAD", "all scripts" },
	{ "init_module", "CONFIG_PROC_FS", "all scripts" },
	{ "sp_counter_provider", "CONFIG_PERF_EVENTS", "perf counters" },
	{ "sp_kprobe_provider", "CONFIG_KPROBES", "probes on kernel functions" },
	{ "sp_netfilter_provider", "CONFIG_NETFILTER", "netfilter probes" },
	{ "sp_perf_provider", "CONFIG_PERF_EVENTS", "perf probes and watchpoints" },
	{ "sp_stack_provider", "CONFIG_KALLSYMS", "backtraces" },
	{ "sp_syscall_provider", "CONFIG_TRACEPOINTS", "probes on system calls" },
	{ "sp_tracepoint_provider", "CONFIG_TRACEPOINTS", "probes on tracepoints" },
	{ "sp_uprobe_provider", "CONFIG_UPROBES", "probes in user programs" },
};

/* Why the kernel does not meet it, or NULL. */
static const char *unmet(struct kernel *kernel, const struct requirement *requirement)
{
	if (*kernel_config(kernel, requirement->option))
		return NULL;
	return arena_printf("%s need %s, which kernel %s was built without", requirement->facility,
			    requirement->option, kernel->release);
}

struct error *availability_check_module(const struct build *build, const char *path)
{
	struct elf_symbols symbols = { 0 };
	struct error *error = elf_file_read_symbols(path, &symbols);

	append_strings(&symbols.defined, &symbols.needed);
	for (size_t i = 0; i < COUNT_OF(requirements) && !error; i++) {
		const char *reason = unmet(build->kernel, &requirements[i]);

		if (reason && has_string(&symbols.defined, requirements[i].symbol))
			error = error_advise(error_new("%s", reason),
					     "boot a kernel that has it, or name one with -r");
	}
	return error;
}

const char *availability_explain_unit(const struct compilation *unit)
{
	const char *message = unit->error->message;
	const char *cause = strstr(message, "error: ") ?: next_line(message);

	return arena_printf("%s: %.*s", unit->name, (int)strcspn(cause, "\n"),
			    *cause ? cause : message);
}

static struct error *examine_unit(const struct build *build, const struct compilation *unit,
				  string_list *findings)
{
	string_list missing = { 0 };

	if (unit->error) {
		vector_push(findings, availability_explain_unit(unit));
		return NULL;
	}

	struct error *error = exports_find_missing(build, unit->object, &missing);

	vector_each(symbol, &missing)
		if (!starts_with(*symbol, RUNTIME_PREFIX) && strcmp(*symbol, "__this_module") != 0)
			vector_push(findings, arena_printf("%s: the kernel does not export %s",
							   unit->name, *symbol));
	return error;
}

struct error *availability_list(struct session *session, string_list *findings)
{
	AUTO_BUILD struct build build = { .lock = -1 };
	compilation_list units = { 0 };
	const char *archive;
	struct error *error = build_open(&build, session) ?: link_prepare(&build) ?: exports_load(&build);

	for (size_t i = 0; i < COUNT_OF(requirements) && !error; i++) {
		const char *reason = unmet(build.kernel, &requirements[i]);

		if (reason)
			vector_push(findings, reason);
	}
	error = error ?: runtime_make_archive(&build, NULL, &units, &archive);
	vector_each(unit, &units)
		error = error ?: examine_unit(&build, *unit, findings);
	return error;
}
