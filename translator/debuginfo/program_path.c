/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the file behind a name, a command or a PID, also in another mount namespace. */
#include "translator/debuginfo/program_path.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <libiberty/libiberty.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "lib/object/libraries.h"
#include "lib/util/cleanup.h"
#include "lib/util/command_line.h"
#include "lib/util/file.h"
#include "lib/util/name_table.h"
#include "lib/util/process.h"
#include "lib/util/sysroot.h"
#include "lib/util/text.h"

#define FIRST_LINE_SIZE 256
#define MOST_INTERPRETERS 4

bool same_file(const char *left, const char *right)
{
	struct stat first, second;

	return stat(left, &first) == 0 && stat(right, &second) == 0 &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static const char *link_target(const char *link)
{
	char target[PATH_MAX];
	ssize_t length = readlink(link, target, sizeof(target));

	return length < 0 ? NULL : arena_strndup(target, length);
}

/* Links are followed as the owner of `root` would follow them: an absolute one stays inside. */
static const char *path_in_root(const char *root, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	AUTO_CLOSE int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	AUTO_CLOSE int file = (int)syscall(SYS_openat2, folder, path, &how, sizeof(how));
	const char *plain = arena_printf("%s%s", root, path);

	if (file < 0)
		return access(plain, F_OK) == 0 ? plain : NULL;

	const char *opened = arena_printf("/proc/self/fd/%d", file);
	const char *resolved = link_target(opened);

	/* The kernel spells it from our root if it can, so any tail of that may be the answer. */
	for (; resolved; resolved = strchr(resolved + 1, '/')) {
		const char *candidate = arena_printf("%s%s", root, resolved);

		if (same_file(candidate, opened))
			return candidate;
	}
	return plain;
}

const char *canonical_path(const char *path)
{
	int root_length = 0;

	sscanf(path, "/proc/%*[0-9]/root%n", &root_length);
	if (root_length && path[root_length] == '/')
		return path_in_root(arena_strndup(path, root_length), path + root_length);

	AUTO_FREE char *own = sysroot_find(path);
	AUTO_FREE char *resolved = realpath(path, NULL);

	if (own)
		return arena_strdup(own);
	if (resolved && same_file(resolved, path))
		return arena_strdup(resolved);
	/* A link in /proc can lead to a file that has no name here. */
	return *path == '/' && access(path, F_OK) == 0 ? arena_strdup(path) : NULL;
}

int path_root_owner(const char *path)
{
	return fnmatch("/proc/[0-9]*/root/*", path, 0)
		       ? 0
		       : (int)strtol(path + strlen("/proc/"), NULL, 10);
}

const char *path_as_seen_by(int pid, const char *path)
{
	const char *inside = pid && *path == '/' && !path_root_owner(path)
				     ? path_in_root(arena_printf("/proc/%d/root", pid), path)
				     : NULL;

	return inside && !same_file(inside, path) ? inside : path;
}

/* Leaves `line` empty unless `path` is a regular file that can be read. */
static void read_first_line(const char *path, char line[FIRST_LINE_SIZE])
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	ssize_t length = pread(fd, line, FIRST_LINE_SIZE - 1, 0);

	line[length > 0 ? length : 0] = '\0';
	line[strcspn(line, "\r\n")] = '\0';
}

/* The program that a command line runs, past env and its settings. Or NULL. */
static const char *program_word(const char *command)
{
	char **words = buildargv(command);
	const char *program = NULL;

	for (char **word = words; word && *word && !program; word++) {
		bool is_env = strcmp(lbasename(*word), "env") == 0 && word[1];
		bool is_setting = (*word)[strcspn(*word, "=/")] == '=';

		if (**word && **word != '-' && !is_env && !is_setting)
			program = arena_strdup(*word);
	}
	freeargv(words);
	return program;
}

static struct error *find_file(const char *name, const char **path)
{
	if (strchr(name, '/')) {
		*path = canonical_path(name);
		return *path ? NULL
			     : error_advise(error_from_errno("cannot find '%s'", name),
					    "check the path; one that is relative starts at the "
					    "current folder");
	}

	AUTO_FREE char *found = sysroot_find_program(name) ?: process_find_program(name);

	*path = canonical_path(found ?: name);
	if (*path)
		return NULL;
	return error_advise(
		error_new("cannot find a program '%s' in $PATH or the current folder", name),
		"give its path");
}

struct error *path_of_named_program(const char *name, const char **path)
{
	for (int i = 0; i < MOST_INTERPRETERS; i++) {
		char line[FIRST_LINE_SIZE];
		struct error *error = find_file(name, path);

		if (error)
			return error;
		read_first_line(*path, line);
		name = strncmp(line, "#!", 2) == 0 ? program_word(line + 2) : NULL;
		if (!name)
			break;
	}
	return NULL;
}

struct error *path_of_command(const char *text, const char **path)
{
	struct command_line command = { 0 };
	struct error *error = command_line_parse(&command, text);
	const char *name = program_word(text);
	const bool uses_env = command.program && strcmp(lbasename(command.program), "env") == 0;

	/* Where a shell or env runs it, the first word is the best guess at the program. */
	if (name && (command.uses_shell || uses_env || sysroot())) {
		error_free(error);
		error = path_of_named_program(name, path);
	} else if (!error) {
		error = path_of_named_program(command.program, path);
	}
	command_line_free(&command);
	return error;
}

/* `name` is what the process calls a file, and `link` leads to it from /proc. */
static const char *path_from_here(int pid, const char *name, const char *link)
{
	const char *inside = arena_printf("/proc/%d/root%s", pid, name);
	/* Only root may follow the link. */
	const char *truth = access(link, F_OK) == 0 ? link : inside;

	if (same_file(name, truth))
		return name;
	return same_file(inside, truth) ? inside : link;
}

static struct error *cannot_inspect(int pid)
{
	return error_advise(error_from_errno("cannot inspect process %d", pid),
			    errno == ENOENT ? "check that it is running and is no kernel thread"
					    : "run stap as root, or as the process's owner");
}

struct error *path_of_process(int pid, const char **path)
{
	const char *link = arena_printf("/proc/%d/exe", pid);
	const char *name = link_target(link);

	if (!name)
		return cannot_inspect(pid);
	*path = path_from_here(pid, name, link);
	return NULL;
}

const char *multiarch_pattern(const char *path)
{
	static const char *const folders[] = { "/lib64/", "/lib*/", "/usr/lib64/", "/usr/lib*/" };

	for (size_t i = 0; i < COUNT_OF(folders); i++)
		if (!strncmp(path, folders[i], strlen(folders[i])))
			return arena_printf("/usr/lib/*-linux-gnu*/%s", path + strlen(folders[i]));
	return NULL;
}

static void glob_under(const char *root, const char *pattern, glob_t *matches)
{
	const char *const patterns[] = { pattern, multiarch_pattern(pattern) };

	for (size_t i = 0; i < COUNT_OF(patterns) && patterns[i]; i++)
		glob(arena_printf("%s%s%s", root, *root ? "/" : "", patterns[i]),
		     matches->gl_pathc ? GLOB_APPEND : 0, NULL, matches);
}

string_list paths_matching(const char *pattern)
{
	struct name_table seen = { 0 };
	string_list paths = { 0 };
	glob_t matches = { 0 };

	if (sysroot())
		glob_under(sysroot(), pattern, &matches);
	if (!matches.gl_pathc)
		glob_under("", pattern, &matches);
	for (size_t i = 0; i < matches.gl_pathc; i++) {
		const char *path = canonical_path(matches.gl_pathv[i]);
		char line[FIRST_LINE_SIZE];

		if (!path || name_table_get(&seen, path))
			continue;
		name_table_put(&seen, path, path);
		read_first_line(path, line);
		if (strncmp(line, ELFMAG, SELFMAG) == 0)
			vector_push(&paths, path);
	}
	globfree(&matches);
	return paths;
}

/* The line is like "7f20-7f30 r-xp 00002000 08:01 1234  /usr/lib/libz.so". */
static void add_mapping(int pid, const char *line, mapping_list *mappings)
{
	const char *name = strchr(line, '/');
	struct mapping mapping;
	char *rest;

	mapping.start = strtoull(line, &rest, 16);
	if (!name || *rest != '-')
		return;

	const char *range = arena_strndup(line, strcspn(line, " "));

	mapping.end = strtoull(rest + 1, &rest, 16);
	if (strncmp(rest, " r-x", strlen(" r-x")) != 0)
		return;
	mapping.offset = strtoull(rest + strlen(" r-xp"), NULL, 16);
	mapping.path = path_from_here(
		pid, arena_strdup(name),
		arena_printf("/proc/%d/map_files/%s", pid, range + strspn(range, "0")));
	vector_push(mappings, mapping);
}

struct error *process_mappings(int pid, mapping_list *mappings)
{
	AUTO_CLOSE int fd = open(arena_printf("/proc/%d/maps", pid), O_RDONLY | O_CLOEXEC);
	AUTO_BUFFER struct buffer maps = { 0 };

	if (fd < 0 || !read_to_end(fd, &maps))
		return cannot_inspect(pid);
	for (char *rest = maps.bytes; rest;)
		add_mapping(pid, strsep(&rest, "\n"), mappings);
	return NULL;
}

const char *path_of_library(int pid, const char *command, const char *name)
{
	AUTO_OBJECT struct object *user = NULL;
	mapping_list mappings = { 0 };
	const char *program = NULL;

	if (pid)
		error_free(process_mappings(pid, &mappings) ?: path_of_process(pid, &program));
	else if (command)
		error_free(path_of_command(command, &program));
	/* A soname is a link to a file with a longer version. */
	vector_each(mapping, &mappings)
		if (starts_with(arena_printf("%s.", lbasename(mapping->path)),
				arena_printf("%s.", name)))
			return mapping->path;
	if (!program)
		error_free(path_of_named_program("sh", &program));
	if (program)
		error_free(object_open(program, &user));

	AUTO_FREE char *found = user ? object_find_library(user, name) : NULL;

	return found ? path_as_seen_by(pid, arena_strdup(found)) : NULL;
}
