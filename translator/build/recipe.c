// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * kbuild saves each command that it runs in a file ".TARGET.cmd". Taking the flags from there, and
 * not from a list of ours, is what keeps the fast build right on kernels that we have not seen.
 * Anything that is not understood becomes an obstacle, and kbuild is used instead.
 */
#include "translator/build/recipe.h"

#include <libiberty/libiberty.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/build/kbuild.h"
#include "translator/build/link.h"
#include "lib/util/text.h"

/* It has an entry and an exit, so that modpost points struct module at them. */
static const char stub_source[] =
	"static const char license[] __attribute__((__used__, __section__(\".modinfo\"))) =\n"
	"\t\"license=GPL\\0description=stub\";\n"
	"static int start(void) { return 0; }\n"
	"static void stop(void) {}\n"
	"int init_module(void) __attribute__((__alias__(\"start\")));\n"
	"void cleanup_module(void) __attribute__((__alias__(\"stop\")));\n"
	"static void *const taken[] __attribute__((__used__)) = { init_module, cleanup_module };\n";

static const char stub_makefile[] =
	"obj-m = " PLACEHOLDER_NAME ".o\n" PLACEHOLDER_NAME "-y = stub.o\n";

/* The first byte of each entry in the cached form. */
enum field {
	FIELD_COMPILE = 'c',
	FIELD_INCLUDE = 'i',
	FIELD_OBJTOOL = 'o',
	FIELD_LINK = 'l',
	FIELD_OBSTACLE = 'x',
};

typedef VECTOR(string_list) command_list;

/* The commands that made `target`, split into words. */
static command_list saved_commands(const char *folder, const char *target)
{
	AUTO_BUFFER struct buffer file = { 0 };
	command_list commands = { 0 };

	error_free(file_read(arena_printf("%s/.%s.cmd", folder, target), &file));

	const char *line = strstr(buffer_text(&file), ":= ");
	char *rest = line ? arena_strndup(line + 2, strcspn(line + 2, "\n")) : NULL;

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

/* Ftrace hooks would let a script probe its own runtime; debuginfo would only cost time. */
static bool is_unwanted_flag(const char *flag)
{
	static const char *const exact[] = {
		"-c", "-o", "-pg", "-mfentry", "-mrecord-mcount", "-mnop-mcount", "-Werror",
	};

	for (size_t i = 0; i < COUNT_OF(exact); i++)
		if (strcmp(flag, exact[i]) == 0)
			return true;
	/* On arm64, that padding is the hook. */
	if (strcmp(flag, "-fpatchable-function-entry=2") == 0 ||
	    strcmp(flag, "-fpatchable-function-entry=4,2") == 0)
		return true;
	return starts_with(flag, "-g") || starts_with(flag, "-Wp,-M") ||
	       starts_with(flag, "-Wa,-g");
}

/* Since 6.13 kbuild runs in the module's folder, and names the files there by relative paths. */
static bool is_stub_file(const char *word)
{
	return word[0] != '-' &&
	       (ends_with(word, ".o") || ends_with(word, ".c") || ends_with(word, ".ko"));
}

static void learn_compile(struct recipe *recipe, const string_list *command)
{
	for (size_t i = 0; i < command->count; i++) {
		const char *word = command->items[i];

		if (strcmp(word, "-include") == 0 && i + 1 < command->count)
			vector_push(&recipe->forced_includes, command->items[++i]);
		else if (!is_stub_file(word) && !is_unwanted_flag(word))
			vector_push(&recipe->compile, word);
	}
}

/*
 * objtool sees one object at a time here. With --ibt it would have the kernel remove the landing
 * pad of each function whose address only another object takes.
 */
static void learn_objtool(struct recipe *recipe, const string_list *command)
{
	if (!ends_with(command->items[0], "objtool") || recipe->objtool.count > 0) {
		recipe->obstacle = arena_printf("kbuild also runs '%s'", command->items[0]);
		return;
	}
	vector_each(word, command)
		if (!is_stub_file(*word) && strcmp(*word, "--ibt") != 0)
			vector_push(&recipe->objtool, *word);
}

/* Returns the objects that kbuild adds to every module. */
static string_list learn_link(struct recipe *recipe, const string_list *command, const char *folder)
{
	string_list added = { 0 };

	vector_each(word, command) {
		if (!is_stub_file(*word) && strcmp(*word, "-o") != 0)
			vector_push(&recipe->link, *word);
		else if (ends_with(*word, ".o") && !ends_with(*word, PLACEHOLDER_NAME ".o"))
			vector_push(&added,
				    **word == '/' ? *word : arena_printf("%s/%s", folder, *word));
	}
	return added;
}

static struct error *make_base_object(struct build *build, const string_list *objects)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	string_list arguments = { 0 };
	struct recipe *recipe = &build->recipe;

	recipe->base_object = build_path(build, "base.o");
	vector_push(&arguments, recipe->link.items[0]);
	vector_push(&arguments, "-r");
	vector_push(&arguments, "--strip-debug");
	vector_push(&arguments, "-o");
	vector_push(&arguments, recipe->base_object);
	append_strings(&arguments, objects);

	struct error *error = tool_run(build, arguments, "link the module's fixed part");

	if (!error)
		error = file_read(recipe->base_object, &contents);
	if (error)
		return error;
	cache_store("base", &recipe->key, contents.bytes, contents.length);
	recipe->obstacle = link_obstacle(build);
	return NULL;
}

static void set_key(struct build *build)
{
	struct recipe *recipe = &build->recipe;
	AUTO_FREE char *compiler = process_find_program(recipe->compile.items[0]);

	recipe->key = build->kernel_key;
	cache_key_add_stamp(&recipe->key, compiler ? compiler : "");
}

static const char *configuration_obstacle(struct kernel *kernel)
{
	/*
	 * With these, objects are not final until they are linked, or depend on the whole module.
	 */
	static const char *const options[] = {
		"CONFIG_LTO",
		"CONFIG_CFI",
		"CONFIG_CFI_CLANG",
		"CONFIG_GCOV_KERNEL",
		"CONFIG_EXTENDED_MODVERSIONS",
	};

	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (*kernel_config(kernel, options[i]))
			return arena_printf("the kernel has %s", options[i]);
	return NULL;
}

static struct error *learn(struct build *build, const char *folder)
{
	struct recipe *recipe = &build->recipe;
	command_list compile = saved_commands(folder, "stub.o");
	command_list combine = saved_commands(folder, PLACEHOLDER_NAME ".o");
	command_list link = saved_commands(folder, PLACEHOLDER_NAME ".ko");

	if (compile.count == 0 || link.count == 0)
		return error_new("kbuild left no record of its commands for kernel %s",
				 build->kernel->release);
	learn_compile(recipe, &compile.items[0]);
	set_key(build);
	recipe->obstacle = configuration_obstacle(build->kernel);
	for (size_t i = 1; i < compile.count; i++)
		learn_objtool(recipe, &compile.items[i]);
	for (size_t i = 1; i < combine.count; i++)
		learn_objtool(recipe, &combine.items[i]);
	if (link.count > 1)
		recipe->obstacle = "kbuild goes on after linking";

	string_list added = learn_link(recipe, &link.items[0], folder);

	return recipe->obstacle ? NULL : make_base_object(build, &added);
}

static void save_field(struct buffer *saved, enum field field, const string_list *words)
{
	vector_each(word, words)
		put_entry(saved, (char[]){ field, 0 }, *word);
}

static void save(const struct build *build)
{
	const struct recipe *recipe = &build->recipe;
	AUTO_BUFFER struct buffer saved = { 0 };

	save_field(&saved, FIELD_COMPILE, &recipe->compile);
	save_field(&saved, FIELD_INCLUDE, &recipe->forced_includes);
	save_field(&saved, FIELD_OBJTOOL, &recipe->objtool);
	save_field(&saved, FIELD_LINK, &recipe->link);
	if (recipe->obstacle)
		put_entry(&saved, (char[]){ FIELD_OBSTACLE, 0 }, recipe->obstacle);
	cache_store("recipe", &build->kernel_key, saved.bytes, saved.length);
}

static struct error *record(struct build *build)
{
	AUTO_KBUILD_FOLDER struct kbuild_folder folder = { 0 };
	struct error *error = kbuild_folder_open(build, "stub", &folder);

	build_progress(build, "asking kbuild for its flags");
	build->recipe = (struct recipe){ 0 };
	if (!error)
		error = kbuild_folder_write(&folder, "stub.c", stub_source);
	if (!error)
		error = kbuild_folder_write(&folder, "Kbuild", stub_makefile);
	if (!error)
		error = kbuild_run(build, &folder);
	if (!error)
		error = learn(build, folder.path);
	if (!error)
		save(build);
	return error;
}

static void restore_field(struct recipe *recipe, enum field field, const char *word)
{
	if (field == FIELD_COMPILE)
		vector_push(&recipe->compile, word);
	else if (field == FIELD_INCLUDE)
		vector_push(&recipe->forced_includes, word);
	else if (field == FIELD_OBJTOOL)
		vector_push(&recipe->objtool, word);
	else if (field == FIELD_LINK)
		vector_push(&recipe->link, word);
	else
		recipe->obstacle = word;
}

/* The base object's key covers the compiler, so a new compiler makes this miss. */
static bool restore(struct build *build)
{
	AUTO_BUFFER struct buffer saved = { 0 };
	struct recipe *recipe = &build->recipe;

	*recipe = (struct recipe){ 0 };
	cache_load("recipe", &build->kernel_key, &saved);
	for (size_t at = 0; at < saved.length; at += strlen(saved.bytes + at) + 1)
		restore_field(recipe, saved.bytes[at], arena_strdup(saved.bytes + at + 1));
	if (recipe->compile.count == 0)
		return false;
	set_key(build);

	AUTO_FREE char *base_object = cache_find_file("base", &recipe->key);

	recipe->base_object = base_object ? arena_strdup(base_object) : NULL;
	return base_object || recipe->obstacle;
}

struct error *recipe_load(struct build *build)
{
	if (restore(build))
		return NULL;
	build_lock(build);
	return restore(build) ? NULL : record(build);
}
