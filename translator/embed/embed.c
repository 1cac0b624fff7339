// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the objects whose tables a module carries, and writes their section. */
#include "translator/embed/embed.h"

#include <errno.h>
#include "formats/stack_protocol.h"
#include <string.h>

#include "lib/object/identity.h"
#include "lib/object/libraries.h"
#include "lib/object/tables.h"
#include "lib/util/cleanup.h"
#include "lib/util/command_line.h"
#include "lib/util/file.h"
#include "lib/util/process.h"
#include "lib/util/sysroot.h"
#include "translator/kernel/kernel.h"
#include "translator/diagnostic.h"

/* Why an object is embedded, which decides how its faults are reported. */
enum reason {
	NAMED,	/* by -d: errors and warnings */
	TRACED, /* probed, or the -c command: warnings */
	LINKED, /* nothing: if a stack passes through it, that is reported then */
};

struct embedding {
	struct session *session;
	struct name_table seen;
	struct buffer section;
	uint32_t count;
	string_list modules; /* of the kernel */
};

static const struct span nowhere;

static void append_object(struct embedding *embedding, const struct object *object,
			  const struct sp_unwind_table *unwind,
			  const struct sp_symbol_table *symbols)
{
	const struct build_id *build_id = object_build_id(object);
	const char *path = sysroot_strip(object_name(object));
	AUTO_BUFFER struct buffer identity = { 0 };

	object_identity(object, &identity);

	const void *parts[SP_PARTS] = { path, identity.bytes, unwind, symbols };
	struct sp_embedded_object entry = {
		.build_id_offset = build_id->size ? build_id->offset : 0,
		.sizes = { strlen(path) + 1, identity.length, unwind->size, symbols->size },
	};

	buffer_append(&embedding->section, &entry, sizeof(entry));
	for (int part = 0; part < SP_PARTS; part++)
		buffer_append(&embedding->section, parts[part], entry.sizes[part]);
	embedding->count++;
	session_log(embedding->session, PASS_TRANSLATE, 2,
		    "embedded %s: %u bytes of unwind table, %u symbols", object_name(object),
		    unwind->size, symbols->count);
}

static void warn_of_no_unwind_data(const char *path)
{
	diagnostic_report(diagnostic_hint(
		diagnostic_new(WARNING, "no-unwind-data", nowhere,
			       "'%s' has no unwind data, so backtraces may stop in it", path),
		"build it with -fasynchronous-unwind-tables, or install its debug file"));
}

/* The kernel unwinds and names its own code, modules included. */
static bool is_kernel_code(const struct object *object)
{
	return elf_section_named(object_elf(object), ".gnu.linkonce.this_module", NULL) ||
	       elf_section_named(object_elf(object), "__ksymtab", NULL);
}

static struct error *embed_tables(struct embedding *embedding, struct object *object,
				  enum reason reason)
{
	AUTO_FREE struct sp_unwind_table *unwind = NULL;
	AUTO_FREE struct sp_symbol_table *symbols = NULL;
	struct error *error;

	if (name_table_get(&embedding->seen, object_name(object)))
		return NULL;
	name_table_put(&embedding->seen, arena_strdup(object_name(object)), embedding);
	error = object_unwind_table(object, &unwind);
	if (!error)
		error = object_symbol_table(object, false, &symbols);
	if (error)
		return error;
	if (!unwind->described && reason != LINKED)
		warn_of_no_unwind_data(object_name(object));
	append_object(embedding, object, unwind, symbols);
	return NULL;
}

static void embed_libraries(struct embedding *embedding, struct object *user)
{
	struct library *libraries = object_libraries(user);

	for (const struct library *library = libraries; library; library = library->next) {
		AUTO_OBJECT struct object *object = NULL;

		if (!library->path || name_table_get(&embedding->seen, library->path))
			continue;
		error_free(object_open(library->path, &object));
		if (object)
			error_free(embed_tables(embedding, object, LINKED));
	}
	libraries_free(libraries);
}

static struct error *embed_file(struct embedding *embedding, const char *path, enum reason reason,
				bool with_libraries)
{
	AUTO_FREE char *real_path = sysroot_find(path) ?: realpath(path, NULL);
	AUTO_OBJECT struct object *object = NULL;
	struct error *error = object_open(real_path ? real_path : path, &object);

	if (!error)
		error = architecture_check_object(embedding->session->kernel->architecture, object);
	if (error || is_kernel_code(object))
		return error;
	error = embed_tables(embedding, object, reason);
	if (!error && with_libraries)
		embed_libraries(embedding, object);
	return error;
}

static bool names_kernel_code(struct kernel *kernel, const char *name)
{
	const char *module = canonical_module_name(name);
	string_list modules;

	if (!strcmp(name, "kernel"))
		return true;
	modules = kernel_module_names(kernel);
	vector_each(known, &modules)
		if (!strcmp(*known, module))
			return true;
	/* The kernel that runs may also have modules from elsewhere. */
	return kernel_has_built_in(kernel, module) ||
	       (kernel->is_running && !access(arena_printf("/sys/module/%s", module), F_OK));
}

/* Its tables are not embedded, but symfile() needs to know of it. */
static void name_module(struct embedding *embedding, const char *name)
{
	name = canonical_module_name(name);
	if (!strcmp(name, "kernel") || name_table_get(&embedding->seen, name))
		return;
	name_table_put(&embedding->seen, name, embedding);
	vector_push(&embedding->modules, name);
}

static struct error *embed_named(struct embedding *embedding, const char *name)
{
	struct session *session = embedding->session;
	AUTO_FREE char *program = NULL;

	if (strchr(name, '/') || !access(name, F_OK))
		return embed_file(embedding, name, NAMED, session->options.ldd);
	if (names_kernel_code(session->kernel, name)) {
		name_module(embedding, name);
		return NULL;
	}
	program = sysroot_find_program(name) ?: process_find_program(name);
	if (program)
		return embed_file(embedding, program, NAMED, session->options.ldd);
	return error_advise(error_new("-d: '%s' is no file, program or module of kernel %s", name,
				      session->kernel->release),
			    "give the path of a program or library, a module's name, or 'kernel'");
}

/* A command that is no ELF program, such as a script, gets its tables as it runs. */
static void embed_command(struct embedding *embedding, const char *text)
{
	struct command_line command = { 0 };

	error_free(command_line_parse(&command, text));
	if (command.program)
		error_free(embed_file(embedding, command.program, TRACED, true));
	command_line_free(&command);
}

static bool needs(const struct module_source *module, const char *entry)
{
	vector_each(info, &module->info)
		if (!strcmp(*info, entry))
			return true;
	return false;
}

static void embed_traced(struct embedding *embedding, const string_list *probed_objects,
			 const struct module_source *module)
{
	const struct options *options = &embedding->session->options;
	bool walks = needs(module, "needs=ustack");

	if (!walks && !needs(module, "needs=names"))
		return;
	vector_each(path, probed_objects)
		if (**path == '/')
			error_free(embed_file(embedding, *path, walks ? TRACED : LINKED,
					      walks || options->ldd));
	if (walks && options->command)
		embed_command(embedding, options->command);
}

static void ask_for_module_lines(struct embedding *embedding, const string_list *probed_objects,
				 struct module_source *module)
{
	vector_each(name, probed_objects)
		if (**name != '/')
			name_module(embedding, *name);
	vector_each(name, &embedding->modules)
		vector_push(&module->info, arena_printf(SP_LINES_MODULE_KEY "=%s", *name));
}

bool embed_objects(struct session *session, const string_list *probed_objects,
		   struct module_source *module)
{
	struct embedding embedding = { .session = session };
	struct sp_embedded_header header = { SP_EMBEDDED_VERSION, 0 };
	unsigned int errors = diagnostic_error_count();

	buffer_append(&embedding.section, &header, sizeof(header));
	vector_each(name, &session->options.unwind_objects) {
		struct error *error = embed_named(&embedding, *name);

		if (error)
			diagnostic_report(diagnostic_from_error("bad-object", nowhere, error));
	}
	if (module->takes_stacks) {
		embed_traced(&embedding, probed_objects, module);
		/*
		 * Where staprun looks first for the debug files of a kernel that is not installed.
		 */
		if (*session->kernel->root)
			vector_push(&module->info,
				    arena_printf(SP_KERNEL_ROOT_KEY "=%s", session->kernel->root));
	}
	if (needs(module, "needs=kernel_lines"))
		ask_for_module_lines(&embedding, probed_objects, module);
	header.count = embedding.count;
	memcpy(embedding.section.bytes, &header, sizeof(header));
	if (embedding.count)
		vector_push(&module->sections,
			    (struct module_section){ SP_EMBEDDED_SECTION, embedding.section });
	else
		buffer_free(&embedding.section);
	return diagnostic_error_count() == errors;
}
