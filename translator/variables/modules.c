// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens what the "module" argument of an operator names. */
#include "translator/target_processes.h"
#include "translator/variables/modules.h"

#include <string.h>

#include "lib/object/libraries.h"
#include "lib/util/cleanup.h"
#include "lib/util/process.h"
#include "translator/abi.h"
#include "translator/kernel/kernel.h"
#include "translator/debuginfo/headers.h"
#include "translator/debuginfo/program_path.h"
#include "translator/debuginfo/sources.h"

static struct debuginfo *probed_object(struct lowering *lowering)
{
	const struct scope *scope = lowering_scope(lowering);

	return scope ? scope->info : NULL;
}

/* A bare name is a kernel module's if there is one, else a program's in PATH. */
static struct error *open_by_name(struct session *session, const char *name,
				  struct debuginfo **info)
{
	struct error *error = debuginfo_open_module(session, name, info);
	AUTO_FREE char *program = error ? process_find_program(name) : NULL;

	if (!error)
		return NULL;
	if (kernel_has_built_in(session->kernel, name)) {
		error_free(error);
		return debuginfo_open_kernel(session, info);
	}
	if (program || !access(name, R_OK)) {
		error_free(error);
		return debuginfo_open_program(session, program ?: name, info);
	}
	return error;
}

static struct error *open_module(struct lowering *lowering, struct module *module,
				 const char *wanted_type)
{
	struct session *session = lowering->session;
	const char *name = module->name;
	struct error *error;

	if (!strncmp(name, "kernel<", 7) || !strcmp(name, "kernel")) {
		error = debuginfo_open_kernel(session, &module->info);
		if (error || !name[6] || (wanted_type && ctype_find(module->info, wanted_type)))
			return error;
		return debuginfo_open_kernel_headers(session, name + 6, &module->info);
	}
	if (*name == '<') {
		const struct debuginfo *probed = probed_object(lowering);

		/* A packet in the kernel is laid out as <netinet/ip.h> says, too. */
		module->in_user_space = probed && probed->kind == DEBUGINFO_PROGRAM;
		return debuginfo_open_headers(session, name, probed ? probed->abi : NULL,
					      &module->info);
	}
	if (!strchr(name, '/'))
		error = open_by_name(session, name, &module->info);
	else if (strstr(basename(name), ".ko"))
		error = debuginfo_open_module(session, name, &module->info);
	else
		error = debuginfo_open_program(session,
					       path_as_seen_by(first_target_process(session), name),
					       &module->info);
	module->in_user_space = !error && module->info->kind == DEBUGINFO_PROGRAM;
	return error;
}

module_list modules_named(struct lowering *lowering, const char *text, const char *wanted_type,
			  struct value *value)
{
	struct debuginfo *probed = text && *text ? NULL : probed_object(lowering);
	struct error *first_error = NULL;
	module_list modules = { 0 };

	if (probed)
		vector_push(&modules, (struct module){ probed->name, probed,
						       probed->kind == DEBUGINFO_PROGRAM, true });
	for (char *rest = arena_strdup(text && *text ? text : "kernel"); rest;) {
		struct module module = { .name = strsep(&rest, ":") };
		struct error *error = open_module(lowering, &module, wanted_type);

		if (!error)
			vector_push(&modules, module);
		if (first_error)
			error_free(error);
		else
			first_error = error;
	}
	if (modules.count)
		error_free(first_error);
	else
		value->problem = diagnostic_from_error("unknown-module", value->span, first_error);
	return modules;
}

struct debuginfo *probed_c_library(struct lowering *lowering)
{
	struct debuginfo *found = probed_object(lowering);
	struct library *libraries;

	if (!found || found->kind != DEBUGINFO_PROGRAM)
		return NULL;
	libraries = object_libraries(debuginfo_object(found));
	for (const struct library *library = libraries; library; library = library->next)
		if (library->path && !strncmp(library->name, "libc.so", 7))
			error_free(
				debuginfo_open_program(lowering->session, library->path, &found));
	libraries_free(libraries);
	return found;
}
