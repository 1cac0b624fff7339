// SPDX-License-Identifier: GPL-2.0-or-later
/* After the link this does modpost's work: symbol versions, dependencies and namespaces. */
#include "translator/build/link.h"

#include "lib/util/file.h"
#include "translator/build/compile.h"
#include "translator/build/elf_file.h"
#include "translator/build/exports.h"
#include "translator/build/feature_tests.h"
#include "lib/util/text.h"
#include "translator/build/units.h"

#define VERSIONS_SECTION "__versions"
/* No code refers to it, but the kernel checks its version first. */
#define LAYOUT_SYMBOL "module_layout"

/* The kernel's struct modversion_info. */
struct symbol_version {
	uint64_t crc;
	char name[56];
};

/* What the module takes from the kernel and from other modules. */
struct imports {
	struct buffer versions;
	struct buffer modinfo;
	struct buffer dependencies;
	struct name_table listed;
};

static struct symbol_version version_of(const char *symbol, const struct export *export)
{
	struct symbol_version version = { .crc = export->crc };

	memcpy(version.name, symbol, strnlen(symbol, sizeof(version.name) - 1));
	return version;
}

/* Some distributions change the format. modpost's own entry shows whether ours would match. */
const char *link_obstacle(struct build *build)
{
	AUTO_ELF_FILE struct elf_file base = { 0 };
	struct export export = { 0 };
	size_t size = 0;

	if (!*kernel_config(build->kernel, "CONFIG_MODVERSIONS"))
		return NULL;
	error_free(elf_file_open(&base, build->recipe.base_object, false));
	exports_find(build, LAYOUT_SYMBOL, &export);

	const char *versions = elf_file_section(&base, VERSIONS_SECTION, &size);
	struct symbol_version expected = version_of(LAYOUT_SYMBOL, &export);

	if (versions && size % sizeof(expected) == 0 &&
	    memmem(versions, size, &expected, sizeof(expected)))
		return NULL;
	return "the kernel's symbol versions have an unknown format";
}

void modinfo_copy_without(struct buffer *copy, const char *entries, size_t size, const char *prefix)
{
	for (size_t at = 0; at < size;) {
		size_t length = strnlen(entries + at, size - at);

		if (length > 0 && !starts_with(entries + at, prefix))
			put_entry(copy, "", arena_strndup(entries + at, length));
		at += length + 1;
	}
}

static bool is_first_mention(struct imports *imports, const char *kind, const char *name)
{
	const char *key = name ? arena_printf("%s %s", kind, name) : NULL;

	if (!key || name_table_get(&imports->listed, key))
		return false;
	name_table_put(&imports->listed, key, key);
	return true;
}

static void add_import(const struct build *build, struct imports *imports, const char *symbol)
{
	struct export export;

	if (!exports_find(build, symbol, &export))
		return;

	struct symbol_version version = version_of(symbol, &export);

	buffer_append(&imports->versions, &version, sizeof(version));
	if (is_first_mention(imports, "namespace", export.namespace))
		put_entry(&imports->modinfo, "import_ns=", export.namespace);
	if (is_first_mention(imports, "module", export.module))
		buffer_printf(&imports->dependencies, "%s%s",
			      imports->dependencies.length > 0 ? "," : "", export.module);
}

static struct error *record_imports(const struct build *build, const char *path)
{
	AUTO_ELF_FILE struct elf_file module = { 0 };
	struct error *error = elf_file_open(&module, path, true);

	if (error)
		return error;

	struct imports imports = { 0 };
	struct elf_symbols symbols = elf_file_symbols(&module);
	size_t size;
	const char *modinfo = elf_file_section(&module, MODINFO_SECTION, &size);

	modinfo_copy_without(&imports.modinfo, modinfo, size, "depends=");
	add_import(build, &imports, LAYOUT_SYMBOL);
	append_strings(&symbols.needed, &symbols.optional);
	vector_each(symbol, &symbols.needed)
		add_import(build, &imports, *symbol);
	put_entry(&imports.modinfo, "depends=", buffer_text(&imports.dependencies));
	elf_file_set_section(&module, MODINFO_SECTION, imports.modinfo.bytes,
			     imports.modinfo.length);
	if (elf_file_section(&module, VERSIONS_SECTION, &size))
		elf_file_set_section(&module, VERSIONS_SECTION, imports.versions.bytes,
				     imports.versions.length);
	error = elf_file_save(&module);
	buffer_free(&imports.versions);
	buffer_free(&imports.modinfo);
	buffer_free(&imports.dependencies);
	return error;
}

static struct error *compile_script(struct build *build, string_list *objects)
{
	const struct module_source *source = build->source;
	struct compilation script = {
		.source = build_path(build, "script.c"),
		.object = build_path(build, "script.o"),
		.action = "compile the script's C code",
	};
	struct error *error = file_replace(script.source, source->code.bytes, source->code.length);

	if (!error)
		error = compile_start(build, &script,
				      source->has_embedded_c ? KERNEL_HEADERS : NO_HEADERS);
	if (error)
		return error;
	vector_push(objects, script.object);
	return error_advise(compile_finish(build, &script), "%s",
			    source->has_embedded_c
				    ? "check the embedded C; -k keeps the generated code"
				    : "this is a fault in Spile; please report it with the script");
}

/* With the flags, an editor or a linter can read the runtime and the script as the build does. */
static struct error *keep_flags(struct build *build)
{
	AUTO_BUFFER struct buffer lines = { 0 };
	struct error *error = prelude_prepare(build);
	string_list command = compile_command(build, KERNEL_HEADERS);

	buffer_printf(&lines, "%s\n", build->kernel->build_dir);
	vector_each(word, &command)
		buffer_printf(&lines, "%s\n", *word);
	return error ? error
		     : file_replace(build_path(build, "command.txt"), lines.bytes, lines.length);
}

struct error *link_module(struct build *build, struct buffer *module)
{
	const char *path = build_path(build, "linked.o");
	string_list objects = { 0 }, command = { 0 };
	struct error *error = features_detect(build);

	if (!error && build->session->options.keep_work_dir)
		error = keep_flags(build);
	if (!error)
		error = compile_script(build, &objects);
	vector_push(&objects, build->recipe.base_object);
	if (!error)
		error = units_resolve(build, &objects);
	append_strings(&command, &build->recipe.link);
	vector_push(&command, "-o");
	vector_push(&command, path);
	append_strings(&command, &objects);
	if (!error)
		error = tool_run(build, command, "link the module");
	if (!error)
		error = record_imports(build, path);
	return error ? error : file_read(path, module);
}
