// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The base object has what modpost wrote for the stub. Its entry for module_layout shows which
 * format this kernel's symbol versions have. Ours go in front, so any terminator stays at the end.
 */
#include "translator/module/modpost.h"

#include "lib/util/text.h"
#include "translator/kernel/toolchain.h"
#include "translator/module/exports.h"
#include "translator/module/symbol_versions.h"

#define LAYOUT_SYMBOL "module_layout"

static bool uses_format(const struct build *build, struct elf_file *module,
			const struct version_format *format)
{
	struct export layout;
	size_t size;
	const char *section = elf_file_section(module, format->section, &size);

	return exports_find(build, LAYOUT_SYMBOL, &layout) &&
	       version_format_matches(format, section, size, LAYOUT_SYMBOL, layout.crc);
}

static bool knows_version_format(const struct build *build)
{
	AUTO_ELF_FILE struct elf_file base = { 0 };

	error_free(elf_file_open(&base, build->commands.base_object, false));
	for (const struct version_format *format = version_formats; format->section; format++)
		if (uses_format(build, &base, format))
			return true;
	return false;
}

const char *modpost_fallback_reason(struct build *build)
{
	if (toolchain_is_customised(&build->session->options))
		return "-B was given";
	if (build->commands.continues_after_link)
		return "kbuild has more steps after the link";
	if (*kernel_config(build->kernel, "CONFIG_MODVERSIONS") && !knows_version_format(build))
		return "the kernel's symbol versions have an unknown format";
	return NULL;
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

static void set_section(struct elf_file *module, const char *name, const struct buffer *contents)
{
	elf_file_set_section(
		module, name,
		memcpy(arena_alloc(contents->length), contents->bytes, contents->length),
		contents->length);
}

static void record_versions(const struct build *build, struct elf_file *module,
			    const string_list *imports, const struct version_format *format)
{
	AUTO_BUFFER struct buffer versions = { 0 };
	struct export export;
	size_t size;
	const char *existing = elf_file_section(module, format->section, &size);

	vector_each(symbol, imports)
		if (exports_find(build, *symbol, &export))
			format->append(&versions, *symbol, export.crc);
	buffer_append(&versions, existing, size);
	set_section(module, format->section, &versions);
}

static void record_dependencies(const struct build *build, struct elf_file *module,
				const string_list *imports)
{
	AUTO_BUFFER struct buffer modinfo = { 0 }, depends = { 0 };
	string_list namespaces = { 0 }, modules = { 0 };
	struct export export;
	size_t size;
	const char *existing = elf_file_section(module, MODINFO_SECTION, &size);

	vector_each(symbol, imports) {
		if (!exports_find(build, *symbol, &export))
			continue;
		if (export.namespace)
			add_once(&namespaces, export.namespace);
		if (export.module)
			add_once(&modules, export.module);
	}
	modinfo_copy_without(&modinfo, existing, size, "depends=");
	vector_each(name, &namespaces)
		put_entry(&modinfo, "import_ns=", *name);
	vector_each(name, &modules)
		buffer_printf(&depends, "%s%s", depends.length > 0 ? "," : "", *name);
	put_entry(&modinfo, "depends=", buffer_text(&depends));
	set_section(module, MODINFO_SECTION, &modinfo);
}

struct error *modpost_record_imports(const struct build *build, const char *path)
{
	AUTO_ELF_FILE struct elf_file module = { 0 };
	struct error *error = elf_file_open(&module, path, true);

	if (error)
		return error;

	struct elf_symbols symbols = elf_file_symbols(&module);

	append_strings(&symbols.needed, &symbols.optional);
	record_dependencies(build, &module, &symbols.needed);
	for (const struct version_format *format = version_formats; format->section; format++)
		if (uses_format(build, &module, format))
			record_versions(build, &module, &symbols.needed, format);
	return elf_file_save(&module);
}
