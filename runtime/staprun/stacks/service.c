// SPDX-License-Identifier: GPL-2.0-or-later
/* Sets the module up for backtraces before its probes are armed, and takes its records. */
#include "runtime/staprun/stacks/service.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/object/libraries.h"
#include "lib/object/lines.h"
#include "lib/util/command_line.h"
#include "runtime/staprun/stacks/print.h"
#include "runtime/staprun/stacks/profile.h"

#define DEFAULT_TABLE_MEMORY (256ULL << 20)

struct stack_service {
	struct link *link;
	struct kernel_source kernel;
	struct catalog catalog;
	struct profile_export *profile; /* or NULL */
};

static void configure(struct link *link, const struct module_file *module)
{
	const char *kilobytes = module_file_info(module, SP_TABLE_MEMORY_KEY, NULL);
	struct sp_stack_configuration configuration = {
		.table_memory =
			kilobytes ? strtoull(kilobytes, NULL, 10) << 10 : DEFAULT_TABLE_MEMORY,
		.flags = (module_file_needs(module, "ustack") ? SP_STACKS_USER : 0) |
			 (module_file_needs(module, "names") ? SP_STACKS_NAMES : 0),
		.service_pid = link_is_local(link) ? getpid() : 0,
	};

	link_send(link, SP_COMMAND_CONFIGURE_STACKS, &configuration, sizeof(configuration));
}

static void meet_file(struct link *link, const char *path)
{
	link_send(link, SP_COMMAND_MEET_FILE, path, strlen(path) + 1);
}

/* What goes wrong here shows again when the command runs, and is reported then. */
static void meet_command(struct link *link, const char *text)
{
	struct command_line command = { 0 };
	AUTO_OBJECT struct object *program = NULL;
	struct library *libraries = NULL;

	error_free(command_line_parse(&command, text));
	if (command.program)
		error_free(object_open(command.program, &program));
	if (program) {
		meet_file(link, command.program);
		libraries = object_libraries(program);
	}
	for (const struct library *library = libraries; library; library = library->next)
		if (library->path)
			meet_file(link, library->path);
	libraries_free(libraries);
	command_line_free(&command);
}

static void upload_kernel_lines(struct stack_service *service)
{
	struct sp_object_binding binding = { .object = SP_KERNEL_OBJECT };
	AUTO_BUFFER struct buffer table = { 0 };
	uint64_t anchor;
	struct object *image = kernel_source_image(&service->kernel, &anchor);

	if (!image || !object_line_table(image, anchor - SP_KERNEL_ANCHOR_OFFSET, &table))
		return;
	binding.tables[SP_TABLE_LINES] =
		upload_table(&service->catalog.uploader, SP_TABLE_LINES, table.bytes, table.length);
	link_send(service->link, SP_COMMAND_BIND_OBJECT, &binding, sizeof(binding));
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

static void load_first_tables(struct stack_service *service, const struct module_file *module)
{
	const struct catalog *catalog = &service->catalog;
	bool walks = module_file_needs(module, "ustack");

	if (walks || catalog->uploads_names)
		for (const struct embedded_object *at = catalog->embedded; at; at = at->next)
			meet_file(service->link, at->path);
	if (walks && catalog->options->command)
		meet_command(service->link, catalog->options->command);
	if (module_file_needs(module, "kernel_lines"))
		upload_kernel_lines(service);
	catalog_update(&service->catalog);
}

struct error *stack_service_open(struct link *link, const struct module_file *module,
				 const struct stack_options *options, struct stack_service **result)
{
	struct stack_service *service = must_alloc(sizeof(*service));
	struct catalog *catalog = &service->catalog;
	struct error *error = embedded_read(module, &catalog->embedded);

	if (!error && options->profile_files)
		service->profile = profile_export_open(catalog, options->profile_files);
	if (error) {
		catalog_free(catalog);
		free(service);
		return error;
	}
	service->link = link;
	service->kernel.module = module;
	service->kernel.no_warnings = options->no_warnings;
	catalog->options = options;
	catalog->folder = (struct object_folder){ link, module->name };
	catalog->uploader.link = link;
	catalog->parsers.patience = PARSER_PATIENCE;
	catalog->parsers.demangles = !options->no_demangle;
	catalog->uploads_names = module_file_needs(module, "names");
	catalog->uploads_lines = module_file_needs(module, "lines");
	catalog->keeps_files = catalog->uploads_lines || module_file_needs(module, "source");
	allow_many_files();
	configure(link, module);
	load_first_tables(service, module);
	*result = service;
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

struct error *stack_service_record(struct stack_service *service, const struct sp_record *record,
				   struct buffer *output)
{
	const void *payload = record->payload;

	if (record->type == SP_RECORD_NEW_OBJECTS) {
		if (!service->catalog.is_settled)
			catalog_update(&service->catalog);
	} else if (record->type == SP_RECORD_USER_FRAME &&
		   record->size >= sizeof(struct sp_user_frame)) {
		print_user_frame(&service->catalog, payload, output);
	} else if (record->type == SP_RECORD_NAMES_WANTED && record->size >= sizeof(sp_u32)) {
		catalog_renew_names(&service->catalog, *(const sp_u32 *)payload);
	} else if (record->type == SP_RECORD_OBJECTS_GONE) {
		for (size_t i = 0; i < record->size / sizeof(sp_u32); i++)
			catalog_release(&service->catalog, ((const sp_u32 *)payload)[i]);
	} else if (record->type == SP_RECORD_KERNEL_FRAME && module_of(record)) {
		print_kernel_frame(&service->kernel, payload, module_of(record), output);
	} else if (!profile_export_record(service->profile, record)) {
		return error_new("the module sent an unknown record, %#x", record->type);
	}
	return NULL;
}

void stack_service_settle(struct stack_service *service)
{
	catalog_settle(&service->catalog);
}

struct error *stack_service_close(struct stack_service *service)
{
	const struct uploader *uploader = &service->catalog.uploader;
	struct error *error = profile_export_close(service->profile);

	if (service->catalog.options->verbosity)
		fprintf(stderr, "staprun: uploaded %u tables, %" PRIu64 " kB in all\n",
			uploader->count, uploader->bytes >> 10);
	kernel_source_free(&service->kernel);
	catalog_free(&service->catalog);
	free(service);
	return error;
}
