/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files and processes that "process" and "library" stand for, and uprobes in those files. */
#include "translator/probes/programs.h"

#include <libiberty/libiberty.h>
#include <limits.h>
#include <spile/providers/file.h>
#include <string.h>
#include <unistd.h>

#include "lib/object/libraries.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/name_table.h"
#include "lib/util/sysroot.h"
#include "lib/util/text.h"
#include "translator/abi.h"
#include "translator/kernel/kernel.h"
#include "translator/debuginfo/program_path.h"
#include "translator/target_processes.h"

#define PRELOAD "LD_PRELOAD="

/* The process that the request names, or else the first target that is running, or else 0. */
static int running_process(const struct request *request)
{
	return (int)request_number(request, "process", first_target_process(request->session));
}

static pid_list running_processes(const struct request *request)
{
	pid_list named = { 0 };

	if (!request_number(request, "process", 0))
		return *target_processes(request->session);
	vector_push(&named, running_process(request));
	return named;
}

/* One of those that runs `program`, or else the first. */
static int process_running(const struct request *request, const char *program)
{
	pid_list pids = running_processes(request);

	vector_each(pid, &pids)
		if (same_file(arena_printf("/proc/%d/exe", *pid), program))
			return *pid;
	return running_process(request);
}

struct diagnostic *unnamed_program(const struct request *request)
{
	return diagnostic_hint(request_problem(request, "process", "unknown-program",
					       "this probe point does not say which program"),
			       "write process(\"PATH\"), or pass -c or -x");
}

static struct error *find_named_file(const struct request *request, int pid, const char *name,
				     const char **path)
{
	struct error *error = path_of_named_program(path_as_seen_by(pid, name), path);

	if (!error || strchr(name, '/') || !strstr(name, ".so"))
		return error;
	error_free(error);
	*path = path_of_library(pid, request->session->options.command, name);
	return *path ? NULL
		     : error_advise(error_new("cannot find '%s' in the library path", name),
				    "give its path, or its name as 'ldconfig -p' shows it");
}

static struct error *add_program(const struct request *request, int pid, const char *name,
				 string_list *paths)
{
	const char *path;
	struct error *error =
		name ? find_named_file(request, pid, name, &path) : path_of_process(pid, &path);

	if (error)
		return error;
	vector_each(known, paths)
		if (same_file(*known, path))
			return NULL;
	vector_push(paths, path);
	return NULL;
}

/* What `name` means to each running target; without one, their own programs. */
static struct error *add_programs_of_targets(const struct request *request, const char *name,
					     string_list *paths)
{
	pid_list pids = running_processes(request);
	struct error *error = pids.count ? NULL : add_program(request, 0, name, paths);

	vector_each(pid, &pids) {
		struct error *latest = add_program(request, *pid, name, paths);

		error_free(error);
		error = latest;
	}
	if (!paths->count)
		return error;
	error_free(error);
	return NULL;
}

static struct diagnostic *find_program_paths(const struct request *request, string_list *paths)
{
	const char *command = request->session->options.command;
	const char *name = request_string(request, "process");
	struct diagnostic *problem = require_range(request, "process", 1, INT_MAX);
	const struct targets *targets = &request->session->options.targets;
	const char *path = NULL;
	struct error *error = NULL;

	request->session->reads_other_files = true;
	if (problem)
		return problem;
	if (name && (is_pattern(name) || multiarch_pattern(name)) && !canonical_path(name)) {
		*paths = paths_matching(name);
		if (paths->count)
			return NULL;
		error = error_advise(error_new("no program or library matches '%s'", name),
				     "a pattern is not sought in $PATH; give its folder");
	} else if (name) {
		error = add_programs_of_targets(request, name, paths);
	} else if (running_process(request) && request->session->options.remotes.count) {
		error = error_advise(
			error_new(
				"process %d is on another machine, so its program is unknown here",
				running_process(request)),
			"write process(\"PATH\"), and keep -x");
	} else if (running_process(request)) {
		error = add_programs_of_targets(request, NULL, paths);
	} else if (targets->kind == SP_TARGET_COMM) {
		for (size_t i = 0; i < targets->values.count && !error; i++)
			error = add_program(request, 0, targets->values.items[i], paths);
		if (error)
			error_advise(error, "no such process runs now, so write process(\"PATH\")");
	} else if (command && !targets->values.count) {
		error = path_of_command(command, &path);
	} else {
		return unnamed_program(request);
	}
	if (error)
		return request_error(request, "process", "unknown-program", error);
	if (path)
		vector_push(paths, path);
	return NULL;
}

static struct diagnostic *open_object(const struct request *request, const char *path,
				      struct object **object)
{
	static struct name_table objects;

	*object = name_table_get(&objects, path);
	if (*object)
		return NULL;

	struct error *error = object_open(path, object);

	if (error)
		return request_error(request, "process", "bad-program", error);
	name_table_put(&objects, path, *object);
	return NULL;
}

/* The part of the file that tells builds apart: its build ID, or else its code. */
static struct sp_fingerprint fingerprint_of(const struct object *object)
{
	const struct build_id *id = object_build_id(object);
	struct sp_fingerprint fingerprint = { id->offset, id->size, SP_FINGERPRINT_SEED };
	size_t file_size = 0;
	const char *bytes = elf_rawfile(object_elf(object), &file_size);
	GElf_Phdr segment;

	for (int i = 0; !fingerprint.size && gelf_getphdr(object_elf(object), i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			fingerprint = (struct sp_fingerprint){ segment.p_offset, segment.p_filesz,
							       SP_FINGERPRINT_SEED };
	if (fingerprint.offset > file_size || fingerprint.size > file_size - fingerprint.offset)
		fingerprint.offset = fingerprint.size = 0;
	fingerprint.hash = sp_fingerprint_add(
		fingerprint.hash, (const sp_u8 *)bytes + fingerprint.offset, fingerprint.size);
	return fingerprint;
}

/* `path`, or a link to the deleted file of that name if the running process still maps one. */
static const char *version_in_use(const struct request *request, const char *path)
{
	const int pid =
		request->session->options.remotes.count ? 0 : process_running(request, path);
	const char *inside = path_root_owner(path) ? strstr(path, "/root/") : NULL;
	const char *deleted =
		arena_printf("%s (deleted)", inside ? inside + strlen("/root") : path);
	mapping_list mappings = { 0 };
	char name[PATH_MAX];

	if (pid)
		error_free(process_mappings(pid, &mappings));
	vector_each(mapping, &mappings)
		if (readlink(mapping->path, name, sizeof(name)) == (ssize_t)strlen(deleted) &&
		    memcmp(name, deleted, strlen(deleted)) == 0)
			return mapping->path;
	return path;
}

static struct sp_process_choice process_choice(const struct request *request, const char *program)
{
	return (struct sp_process_choice){ program ? sysroot_strip(version_in_use(request, program))
						   : NULL,
					   request_number(request, "process", 0) };
}

struct diagnostic *open_program(const struct request *request, const char *path,
				struct probed_file *program)
{
	struct diagnostic *problem = open_object(request, path, &program->object);

	if (problem)
		return problem;

	struct error *error = debuginfo_open_program(request->session, path, &program->info);

	if (error)
		return request_error(request, "process", "bad-program", error);
	if (!program->info->abi->has_uprobes)
		return diagnostic_hint(
			request_problem(request, "process", "no-uprobes",
					"'%s' is %s code, which this kernel cannot put probes in",
					path, program->info->abi->name),
			"trace it with syscall.*, kernel.trace, kernel.function or timer.profile; ubacktrace() works in all of them");

	const char *user =
		request_has(request, "library") ? request_string(request, "process") : NULL;

	program->request = *request;
	program->point = (struct sp_uprobe_point){
		.path = sysroot_strip(path),
		.fingerprint = fingerprint_of(program->object),
		.processes = process_choice(request, user),
	};
	return NULL;
}

/* Whether the two paths may be versions of one library, such as libfoo.so.1.1 and libfoo.so.1.2. */
static bool have_same_stem(const char *left, const char *right)
{
	const char *suffix = strstr(lbasename(left), ".so");

	return suffix && !strncmp(lbasename(left), lbasename(right),
				  suffix - lbasename(left) + strlen(".so"));
}

/* A process keeps the name of the program that it ran, even if that has been renamed since. */
static bool was_started_as(int pid, const char *path)
{
	AUTO_BUFFER struct buffer name = { 0 };

	error_free(file_read(arena_printf("/proc/%d/comm", pid), &name));
	return !strcmp(buffer_text(&name), arena_printf("%.15s\n", lbasename(path)));
}

/* The file has been renamed, or a link leads to a newer one. Deleted files are found by name. */
static void warn_of_other_version(const struct request *request, const char *path)
{
	const int pid =
		request->session->options.remotes.count ? 0 : process_running(request, path);
	const char *other = NULL;
	mapping_list mappings = { 0 };

	if (!pid)
		return;
	error_free(process_mappings(pid, &mappings));
	vector_each(mapping, &mappings) {
		if (same_file(mapping->path, path))
			return;
		if (have_same_stem(path, mapping->path))
			other = mapping->path;
	}
	if (!other && was_started_as(pid, path))
		other = canonical_path(arena_printf("/proc/%d/exe", pid));
	if (other)
		diagnostic_report(diagnostic_hint(
			diagnostic_new(
				WARNING, "other-version", request->point.span,
				"process %d runs %s and not %s, so this probe does not fire in it",
				pid, other, path),
			"name that file instead"));
}

static struct diagnostic *visit_program(const struct request *request, const char *path,
					program_visitor *visit)
{
	struct probed_file program;
	const char *version = version_in_use(request, path);
	struct diagnostic *problem = open_program(request, version, &program);

	if (!problem)
		warn_of_other_version(request, version);
	return problem ? problem : visit(&program);
}

static void add_if_matching(const char *pattern, const char *name, const char *path,
			    string_list *paths)
{
	if (!wildcard_matches(pattern, name) && !wildcard_matches(pattern, path) &&
	    !wildcard_matches(pattern, lbasename(path)))
		return;
	vector_each(other, paths)
		if (strcmp(*other, path) == 0)
			return;
	vector_push(paths, arena_strdup(path));
}

/* Those that the command names, as in "LD_PRELOAD=libjemalloc.so.2 ./app". */
static void add_preloads(const char *command, struct object *program, const char *pattern,
			 string_list *paths)
{
	char **words = buildargv(command);

	for (char **word = words; word && *word; word++) {
		char *rest = starts_with(*word, PRELOAD) ? *word + strlen(PRELOAD) : NULL;

		for (const char *name; (name = strsep(&rest, ": "));) {
			AUTO_FREE char *path = *name ? object_find_library(program, name) : NULL;

			if (path)
				add_if_matching(pattern, lbasename(name), path, paths);
		}
	}
	freeargv(words);
}

/* Among the libraries that the program links, or that the process has mapped. */
static string_list libraries_matching(const struct request *request, struct object *program,
				      const char *pattern)
{
	int pid = process_running(request, object_name(program))
			  ?: path_root_owner(object_name(program));
	mapping_list mappings = { 0 };
	string_list paths = { 0 };

	if (pid)
		error_free(process_mappings(pid, &mappings));
	vector_each(mapping, &mappings)
		if (strcmp(mapping->path, object_name(program)) != 0)
			add_if_matching(pattern, lbasename(mapping->path), mapping->path, &paths);
	if (paths.count)
		return paths;

	add_preloads(request->session->options.command, program, pattern, &paths);

	struct library *libraries = object_libraries(program);

	for (const struct library *library = libraries; library; library = library->next)
		if (library->path)
			add_if_matching(pattern, library->name, path_as_seen_by(pid, library->path),
					&paths);
	libraries_free(libraries);
	return paths;
}

static struct diagnostic *find_library_paths(const struct request *request, const char *program,
					     string_list *paths)
{
	const char *name = request_string(request, "library");
	struct object *object;
	struct diagnostic *problem = open_object(request, program, &object);

	if (problem)
		return problem;
	name = path_as_seen_by(process_running(request, program) ?: path_root_owner(program), name);
	if (strchr(name, '/') && canonical_path(name)) {
		vector_push(paths, canonical_path(name));
		return NULL;
	}

	const char *const patterns[] = { name, arena_printf("%s[.-]*", name),
					 arena_printf("*%s*", name) };

	for (size_t i = 0; !paths->count && i < COUNT_OF(patterns); i++)
		*paths = libraries_matching(request, object, patterns[i]);
	if (!paths->count && strchr(name, '/'))
		*paths = paths_matching(name);
	if (paths->count)
		return NULL;
	return diagnostic_hint(request_problem(request, "library", "unknown-library",
					       "%s uses no library that matches '%s'", program,
					       name),
			       "for one that it loads with dlopen(), give the path");
}

static struct diagnostic *visit_libraries(const struct request *request, const char *program,
					  program_visitor *visit)
{
	string_list paths = { 0 };
	struct diagnostic *first_problem = find_library_paths(request, program, &paths);

	vector_each(path, &paths) {
		struct request exact = request_with(request, "library", *path);

		keep_first(&first_problem, visit_program(&exact, *path, visit));
	}
	return first_problem;
}

struct diagnostic *for_each_program(const struct request *request, program_visitor *visit)
{
	struct diagnostic *first_problem = require_config(request, "CONFIG_UPROBES");
	string_list paths = { 0 };

	if (!first_problem)
		first_problem = find_program_paths(request, &paths);
	vector_each(path, &paths) {
		struct request exact = request_number(request, "process", 0)
					       ? *request
					       : request_with(request, "process", *path);

		keep_first(&first_problem, request_has(request, "library")
						   ? visit_libraries(&exact, *path, visit)
						   : visit_program(&exact, *path, visit));
	}
	return first_problem;
}

/* Only its path is used, so it need be no ELF file, and a remote host may have its own build. */
static struct diagnostic *check_architecture(const struct request *request, const char *path)
{
	const struct session *session = request->session;
	AUTO_OBJECT struct object *object = NULL;

	if (!session->options.remotes.count)
		error_free(object_open(path, &object));

	struct error *error =
		object ? architecture_check_object(session->kernel->architecture, object) : NULL;

	return error ? request_error(request, "process", "bad-program", error) : NULL;
}

struct diagnostic *for_each_process_choice(const struct request *request, choice_visitor *visit)
{
	struct diagnostic *problem = require_range(request, "process", 1, INT_MAX);
	struct sp_process_choice choice = process_choice(request, NULL);
	string_list paths = { 0 };

	if (request_string(request, "process"))
		problem = find_program_paths(request, &paths);
	else if (!problem)
		visit(request, &choice);
	vector_each(path, &paths) {
		struct request exact = request_with(request, "process", *path);
		struct diagnostic *mismatch = check_architecture(request, *path);

		keep_first(&problem, mismatch);
		choice = process_choice(request, *path);
		if (!mismatch)
			visit(&exact, &choice);
	}
	return problem;
}

struct site *add_uprobe_site(const struct probed_file *program, const struct request *request,
			     uint64_t address, bool is_one_of_many)
{
	uint64_t offset;

	if (!object_address_to_offset(program->object, address, &offset))
		return NULL;

	struct site *site = add_site(request, PROVIDER_UPROBE, SITE_SLEEPABLE);

	site->uprobe = program->point;
	site->uprobe.offset = offset;
	site->uprobe.from_wildcard = is_one_of_many;
	site->object = program->info->name;
	return site;
}
