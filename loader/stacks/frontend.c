// SPDX-License-Identifier: GPL-2.0-or-later
/* Sets the module up for backtraces before its probes are armed, and handles its records. */
#include "loader/stacks/frontend.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/object/libraries.h"
#include "lib/util/command_line.h"
#include "loader/module/json.h"
#include "loader/stacks/generated_code.h"
#include "loader/stacks/kernel_lines.h"
#include "loader/stacks/names.h"
#include "loader/stacks/profile.h"

#define DEFAULT_TABLE_MEMORY (256ULL << 20)
/* Files that are preloaded on a guess take at most this fraction of it. */
#define RECENT_FILES_DIVISOR 8

struct stack_frontend {
	struct transport *transport;
	struct kernel_source kernel;
	struct catalog catalog;
	struct profile_export *profile; /* or NULL */
};

static uint64_t table_memory(const struct module_file *module)
{
	const char *kilobytes = module_file_info(module, SP_TABLE_MEMORY_KEY, NULL);

	return kilobytes ? strtoull(kilobytes, NULL, 10) << 10 : DEFAULT_TABLE_MEMORY;
}

static void configure(struct transport *transport, const struct module_file *module)
{
	struct sp_stack_configuration configuration = {
		.table_memory = table_memory(module),
		.flags = (module_needs(module, SP_CAP_USTACK) ? SP_STACKS_USER : 0) |
			 (module_needs(module, SP_CAP_NAMES) ? SP_STACKS_NAMES : 0),
		.frontend_pid = transport_is_local(transport) ? getpid() : 0,
	};

	transport_send(transport, SP_COMMAND_CONFIGURE_STACKS, &configuration,
		       sizeof(configuration));
}

/* Errors are ignored: they occur again when the command runs, and are reported then. */
static void preload_command(struct uploader *uploader, const char *text)
{
	struct command_line command = { 0 };
	AUTO_OBJECT struct object *program = NULL;
	struct library *libraries = NULL;

	error_free(command_line_parse(&command, text));
	if (command.program)
		error_free(object_open(command.program, &program));
	if (program) {
		upload_preload_request(uploader, command.program);
		libraries = object_libraries(program);
	}
	for (const struct library *library = libraries; library; library = library->next)
		if (library->path)
			upload_preload_request(uploader, library->path);
	libraries_free(libraries);
	command_line_free(&command);
}

/* Each object stays open, for its names. The -c command was started with the user's limit. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static void preload_tables(struct stack_frontend *frontend, const struct module_file *module)
{
	struct catalog *catalog = &frontend->catalog;
	const struct image_reader *reader = &catalog->reader;
	bool walks = module_needs(module, SP_CAP_USTACK);

	if (walks || reader->uploads_names)
		for (const struct embedded_object *at = reader->embedded; at; at = at->next)
			upload_preload_request(&catalog->uploader, at->path);
	if (walks && reader->options->command)
		preload_command(&catalog->uploader, reader->options->command);
	if (module_needs(module, SP_CAP_KERNEL_LINES))
		upload_kernel_lines(&frontend->kernel, &catalog->uploader);
	recent_files_read(&catalog->recent);
	if (walks && !reader->options->target_pid && !reader->options->no_on_demand)
		recent_files_offer(&catalog->recent, &catalog->uploader,
				   table_memory(module) / RECENT_FILES_DIVISOR);
	catalog_update(catalog);
	catalog_wait(catalog);
	catalog->has_preloaded = true;
}

struct error *stack_frontend_open(struct transport *transport, const struct module_file *module,
				  const struct stack_options *options,
				  struct stack_frontend **result)
{
	struct stack_frontend *frontend = must_alloc(sizeof(*frontend));
	struct catalog *catalog = &frontend->catalog;
	struct image_reader *reader = &catalog->reader;
	struct error *error = embedded_read(module, &reader->embedded);

	if (!error)
		error = work_queue_open(&catalog->loads);
	if (!error && options->profile_files)
		frontend->profile = profile_export_open(catalog, options->profile_files);
	if (error) {
		catalog_free(catalog);
		free(frontend);
		return error;
	}
	frontend->transport = transport;
	frontend->kernel.module = module;
	frontend->kernel.no_warnings = options->no_warnings;
	reader->options = options;
	catalog->directory = (struct object_dir){ transport, module->name };
	catalog->uploader.transport = transport;
	reader->parsers.timeout = PARSER_TIMEOUT;
	reader->parsers.demangles = !options->no_demangle;
	reader->uploads_names = module_needs(module, SP_CAP_NAMES);
	reader->uploads_lines = module_needs(module, SP_CAP_LINES);
	reader->uploads_interpreters = module_needs(module, SP_CAP_SCRIPT_FRAMES);
	reader->keeps_files = reader->uploads_lines || module_needs(module, SP_CAP_SOURCE);
	allow_many_files();
	configure(transport, module);
	preload_tables(frontend, module);
	*result = frontend;
	return NULL;
}

/* The module's name, or NULL if the record does not hold both names. */
static const char *module_of(const struct sp_record *record)
{
	const struct sp_kernel_frame *frame = (const void *)record->payload;
	const char *end = record->payload + record->size, *module;

	if (record->size <= sizeof(*frame) || end[-1])
		return NULL;
	module = frame->names + strlen(frame->names) + 1;
	return module < end ? module : NULL;
}

struct error *stack_frontend_record(struct stack_frontend *frontend, const struct sp_record *record,
				    struct buffer *output)
{
	const void *payload = record->payload;
	struct sp_named_frame named;

	if (record->type == SP_RECORD_NEW_OBJECTS) {
		catalog_update(&frontend->catalog);
	} else if (record->type == SP_RECORD_USER_FRAME &&
		   record->size >= sizeof(struct sp_user_frame)) {
		print_user_frame(&frontend->catalog, payload, output);
	} else if (record->type == SP_RECORD_NAMES_WANTED && record->size >= sizeof(sp_u32)) {
		struct catalog_entry *entry =
			catalog_find(&frontend->catalog, *(const sp_u32 *)payload);

		if (entry && entry->perf_map)
			generated_code_refresh(&frontend->catalog, entry);
	} else if (record->type == SP_RECORD_OBJECTS_GONE) {
		for (size_t i = 0; i < record->size / sizeof(sp_u32); i++)
			catalog_release(&frontend->catalog, ((const sp_u32 *)payload)[i]);
	} else if (record->type == SP_RECORD_KERNEL_FRAME && module_of(record)) {
		print_kernel_frame(&frontend->kernel, payload, module_of(record), output);
	} else if (record->type == SP_RECORD_SCRIPT_FRAME && name_script_frame(record, &named)) {
		json_append_frame(output, &named);
	} else if (!profile_export_record(frontend->profile, record)) {
		return error_new("the module sent an unknown record, %#x", record->type);
	}
	return NULL;
}

int stack_frontend_fd(const struct stack_frontend *frontend)
{
	return work_queue_fd(frontend->catalog.loads);
}

void stack_frontend_poll(struct stack_frontend *frontend)
{
	catalog_poll(&frontend->catalog);
}

void stack_frontend_finalize(struct stack_frontend *frontend)
{
	catalog_finalize(&frontend->catalog);
}

struct error *stack_frontend_close(struct stack_frontend *frontend)
{
	const struct uploader *uploader = &frontend->catalog.uploader;
	struct error *error = profile_export_close(frontend->profile);

	if (frontend->catalog.reader.options->verbosity)
		fprintf(stderr, "staprun: uploaded %u tables, %" PRIu64 " kB in all\n",
			uploader->count, uploader->bytes >> 10);
	kernel_source_free(&frontend->kernel);
	catalog_free(&frontend->catalog);
	free(frontend);
	return error;
}
