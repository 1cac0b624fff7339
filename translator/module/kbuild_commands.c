// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * kbuild saves the commands for each target in a file ".TARGET.cmd". Taking the flags from there,
 * and not from a list of ours, keeps the build right on kernels that we have not seen.
 */
#include "translator/module/kbuild_commands.h"

#include <libiberty/libiberty.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/kernel/toolchain.h"
#include "translator/module/compiler.h"
#include "translator/module/kbuild.h"

/* It has an entry and an exit, so that modpost points struct module at them. */
static const char stub_source[] =
	"static const char license[] __attribute__((__used__, __section__(\".modinfo\"))) =\n"
	"\t\"license=GPL\\0description=stub\";\n"
	"static int start(void) { return 0; }\n"
	"static void stop(void) {}\n"
	"int init_module(void) __attribute__((__alias__(\"start\")));\n"
	"void cleanup_module(void) __attribute__((__alias__(\"stop\")));\n"
	"static void *const taken[] __attribute__((__used__)) = { init_module, cleanup_module };\n";

/* ftrace's hooks would let a script probe its own runtime. Kernels before 5.18 are in gnu89. */
#define STUB_MAKEFILE                                                                              \
	"obj-m = " PLACEHOLDER_NAME ".o\n" PLACEHOLDER_NAME "-y = stub.o\n"                        \
	"GCOV_PROFILE = n\n"                                                                       \
	"ccflags-remove-y = $(CC_FLAGS_FTRACE) -Werror -Wdeclaration-after-statement\n"            \
	"ccflags-y = -g0 -std=gnu11"

/* The cache keeps what kbuild said, in this order, as entries that end with a NUL. */
enum record {
	RECORD_COMPILE,
	RECORD_COMBINE,
	RECORD_LINK,
	RECORD_LOG,
	RECORDS,
};

/* Splits one line of shell commands into words. */
static command_list split_commands(const char *line)
{
	char *rest = arena_strndup(line, strcspn(line, "\n"));
	command_list commands = { 0 };

	for (const char *text; (text = strsep(&rest, ";"));) {
		char **words = buildargv(text);
		string_list command = { 0 };

		for (char **word = words; word && *word; word++)
			if (**word)
				vector_push(&command, arena_strdup(*word));
		freeargv(words);
		if (command.count > 0 && strcmp(command.items[0], "true") != 0)
			vector_push(&commands, command);
	}
	return commands;
}

static const char *saved_line(const char *folder, const char *target)
{
	AUTO_BUFFER struct buffer file = { 0 };

	error_free(file_read(arena_printf("%s/.%s.cmd", folder, target), &file));

	const char *line = strstr(buffer_text(&file), ":= ");

	return line ? arena_strndup(line + 2, strcspn(line + 2, "\n")) : "";
}

/* Since 6.13 kbuild runs in the module's folder, and names the files there by relative paths. */
static bool is_stub_file(const char *word)
{
	return word[0] != '-' &&
	       (ends_with(word, ".o") || ends_with(word, ".c") || ends_with(word, ".ko"));
}

static string_list without_files(const string_list *command)
{
	string_list words = { 0 };

	vector_each(word, command)
		if (!is_stub_file(*word) && strcmp(*word, "-c") != 0 && strcmp(*word, "-o") != 0 &&
		    !starts_with(*word, "-Wp,-M"))
			vector_push(&words, *word);
	return words;
}

static void learn_compile(struct kbuild_commands *commands, const string_list *command)
{
	string_list words = without_files(command);

	for (size_t i = 0; i < words.count; i++) {
		if (strcmp(words.items[i], "-include") == 0 && i + 1 < words.count)
			vector_push(&commands->forced_includes, words.items[++i]);
		else if (strcmp(words.items[i], GCC_UNTRACKED_MACROS) != 0)
			vector_push(&commands->compile, words.items[i]);
	}
}

/*
 * objtool sees one object at a time here. With --ibt it would have the kernel remove the landing
 * pad of each function whose address only another object takes.
 *
 * With --static-call the kernel would patch each cond_resched() and preempt_enable() at every load,
 * and interrupt all CPUs three times for each. Without it they go through their trampolines.
 */
static void learn_step(struct kbuild_commands *commands, const string_list *command)
{
	string_list words = without_files(command), kept = { 0 };

	vector_each(word, &words)
		if (strcmp(*word, "--ibt") != 0 && strcmp(*word, "--static-call") != 0)
			vector_push(&kept, *word);
	vector_push(&commands->after_compile, kept);
}

/* Before 5.16 objtool's command is not saved, and only make's output shows it. */
static void learn_unsaved_objtool(struct kbuild_commands *commands, const char *log)
{
	for (const char *line = log; *line; line = next_line(line)) {
		command_list found = split_commands(line);

		if (found.count == 1 && ends_with(found.items[0].items[0], "/objtool")) {
			learn_step(commands, &found.items[0]);
			return;
		}
	}
}

static bool learn(struct build *build, const struct buffer *saved)
{
	struct kbuild_commands *commands = &build->commands;
	const char *records[RECORDS], *next = saved->bytes;

	for (size_t i = 0; i < RECORDS; i++, next += strlen(next) + 1)
		records[i] = next;

	command_list compile = split_commands(records[RECORD_COMPILE]);
	command_list combine = split_commands(records[RECORD_COMBINE]);
	command_list link = split_commands(records[RECORD_LINK]);

	if (compile.count == 0 || link.count == 0)
		return false;
	*commands = (struct kbuild_commands){ .link = without_files(&link.items[0]),
					      .continues_after_link = link.count > 1,
					      .key = build->kernel_key };
	learn_compile(commands, &compile.items[0]);
	for (size_t i = 1; i < compile.count; i++)
		learn_step(commands, &compile.items[i]);
	for (size_t i = 1; i < combine.count; i++)
		learn_step(commands, &combine.items[i]);
	if (commands->after_compile.count == 0)
		learn_unsaved_objtool(commands, records[RECORD_LOG]);

	AUTO_FREE char *compiler = process_find_program(commands->compile.items[0]);

	cache_key_add_stamp(&commands->key, compiler ?: "");
	vector_each(word, &commands->compile)
		cache_key_add_text(&commands->key, *word);
	vector_each(step, &commands->after_compile)
		vector_each(word, step)
			cache_key_add_text(&commands->key, *word);
	return true;
}

/* Joins the objects that kbuild adds to every module. */
static struct error *make_base_object(struct build *build, const char *folder)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	command_list link = split_commands(saved_line(folder, PLACEHOLDER_NAME ".ko"));
	const char *path = build_path(build, "base.o");
	string_list command = { 0 };

	append_words(&command, build->commands.link.items[0], "-r", "--strip-debug", "-o", path,
		     NULL);
	vector_each(word, &link.items[0])
		if (is_stub_file(*word) && ends_with(*word, ".o") &&
		    !ends_with(*word, PLACEHOLDER_NAME ".o"))
			vector_push(&command,
				    **word == '/' ? *word : arena_printf("%s/%s", folder, *word));

	struct error *error = tool_run(build, command, "link the module's fixed part")
				      ?: file_read(path, &contents);

	build->commands.base_object = path;
	if (!error)
		cache_store("base", &build->commands.key, contents.bytes, contents.length);
	return error;
}

/* kbuild compiles what it adds to a module without our Kbuild, so that takes flags from here. */
static string_list stub_variables(const struct build *build)
{
	string_list variables = { 0 };

	vector_push(&variables, "V=1");
	if (compiler_is_gcc(build) && !toolchain_is_customised(&build->session->options))
		vector_push(&variables, "CFLAGS_MODULE=-g0 " GCC_UNTRACKED_MACROS);
	return variables;
}

static struct error *record(struct build *build, const char *makefile, const struct cache_key *key)
{
	AUTO_KBUILD_FOLDER struct kbuild_folder folder = { 0 };
	AUTO_BUFFER struct buffer log = { 0 }, saved = { 0 };

	build_progress(build, "asking kbuild for its commands");

	struct error *error = kbuild_folder_open(build, makefile, &folder)
		?: file_replace(arena_printf("%s/stub.c", folder.path), stub_source,
				strlen(stub_source))
		?: kbuild_run(build, &folder, stub_variables(build), &log);

	if (error)
		return error;
	put_entry(&saved, "", saved_line(folder.path, "stub.o"));
	put_entry(&saved, "", saved_line(folder.path, PLACEHOLDER_NAME ".o"));
	put_entry(&saved, "", saved_line(folder.path, PLACEHOLDER_NAME ".ko"));
	put_entry(&saved, "", buffer_text(&log));
	if (!learn(build, &saved))
		return error_new("kbuild left no record of its commands for kernel %s",
				 build->kernel->release);
	cache_store("commands", key, saved.bytes, saved.length);
	return make_base_object(build, folder.path);
}

/* The base object's key covers the compiler, so a new compiler makes this miss. */
static bool restore(struct build *build, const struct cache_key *key)
{
	AUTO_BUFFER struct buffer saved = { 0 };

	if (!cache_load("commands", key, &saved) || !learn(build, &saved))
		return false;

	AUTO_FREE char *base_object = cache_find_file("base", &build->commands.key);

	build->commands.base_object = base_object ? arena_strdup(base_object) : NULL;
	return base_object;
}

struct error *kbuild_commands_load(struct build *build)
{
	const char *makefile =
		arena_printf(STUB_MAKEFILE " %s\n", build->kernel->architecture->module_flag ?: "");
	struct cache_key key = build->kernel_key;

	cache_key_add_text(&key, makefile);
	cache_key_add_text(&key, stub_source);
	if (restore(build, &key))
		return NULL;
	build_lock(build);
	return restore(build, &key) ? NULL : record(build, makefile, &key);
}
