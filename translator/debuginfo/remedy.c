// SPDX-License-Identifier: GPL-2.0-or-later
/* Says why an object has no usable DWARF, and how to get it. */
#include <elfutils/libdwelf.h>
#include <string.h>

#include "lib/object/internal.h"
#include "lib/util/cleanup.h"
#include "lib/util/process.h"
#include "translator/kernel/kernel.h"
#include "lib/util/text.h"
#include "translator/debuginfo/die.h"
#include "translator/debuginfo/sources.h"
#include "translator/diagnostic.h"

#define COMPRESSED_BY_ZSTD 2

static bool uses_dpkg(void)
{
	return !access("/etc/debian_version", F_OK);
}

/* The answer is "PACKAGE[:ARCHITECTURE]: PATH", after any lines about diversions. */
static const char *package_listing(const char *path)
{
	AUTO_BUFFER struct buffer answer = { 0 };
	const char *const arguments[] = { "dpkg-query", "--search", path, NULL };
	const char *const environment[] = { "LC_ALL=C", NULL };
	struct error *error = process_run(
		&(struct command){ .arguments = arguments, .environment = environment }, &answer);
	const char *line = error ? "" : buffer_text(&answer);

	error_free(error);
	while (starts_with(line, "diversion ") || starts_with(line, "local diversion "))
		line = next_line(line);
	return *line ? arena_strndup(line, strcspn(line, ":,")) : NULL;
}

static const char *debian_package_of(const char *path)
{
	AUTO_FREE char *real = realpath(path, NULL);
	const char *package = real ? package_listing(real) : NULL;

	/* A package may still list a file under /lib or /bin, which are links into /usr. */
	if (!package && real && starts_with(real, "/usr/"))
		return package_listing(real + strlen("/usr"));
	return package;
}

static const char *program_remedy(struct debuginfo *info)
{
	const char *rejected = object_rejected_debug_file(info->sources->object);
	const char *package;

	if (rejected)
		return arena_printf("%s is from another build; install the matching one", rejected);
	package = debian_package_of(info->name);
	if (package)
		return arena_printf("install %s-%s, or set DEBUGINFOD_URLS", package,
				    strcmp(package, "libc6") ? "dbgsym" : "dbg");
	return arena_printf("build %s with -g, or install its debuginfo package", info->name);
}

static const char *kernel_remedy(struct debuginfo *info)
{
	const char *release = info->session->kernel->release;

	if (kernel_dwarf_is_ignored())
		return "unset " IGNORE_KERNEL_DWARF;
	if (uses_dpkg())
		return arena_printf("install linux-image-%s-dbg (-dbgsym on Ubuntu)", release);
	return arena_printf("install kernel-debuginfo-%s", release);
}

/* NULL if the libdw in use is of that version, given without its "0.", or later. */
static const char *needs_elfutils(const char *what, long version)
{
	const char *used = dwfl_version(NULL);

	if (starts_with(used, "0.") && strtol(used + strlen("0."), NULL, 10) < version)
		return arena_printf("%s needs elfutils 0.%ld or later, and stap uses %s", what,
				    version, used);
	return NULL;
}

static const char *section_fault(Elf *elf)
{
	GElf_Shdr header;
	GElf_Chdr compression;
	Elf_Scn *section = elf ? elf_section_named(elf, ".debug_info", &header) : NULL;

	if (!section || header.sh_type == SHT_NOBITS)
		return NULL;
	if (header.sh_flags & SHF_COMPRESSED && gelf_getchdr(section, &compression) &&
	    compression.ch_type == COMPRESSED_BY_ZSTD)
		return arena_printf("%s; objcopy --compress-debug-sections=zlib converts it",
				    needs_elfutils("zstd compression", 189)
					    ?: "this build of elfutils lacks zstd");
	return "elfutils rejects it; rebuild or reinstall the file";
}

static const char *split_unit_fault(struct debuginfo *info, Dwarf_Die *skeleton)
{
	AUTO_FREE char *real = realpath(info->name, NULL);
	const char *package = arena_printf("%s.dwp", real ?: info->name);
	const char *name =
		die_string(skeleton, DW_AT_dwo_name) ?: die_string(skeleton, DW_AT_GNU_dwo_name);

	if (!access(package, F_OK))
		return needs_elfutils(package, 191)
			       ?: arena_printf("%s is from another build, or elfutils rejects it",
					       package);
	return arena_printf(
		"its split unit %s is missing or from another build; restore it, or rebuild "
		"without -gsplit-dwarf",
		die_source_path(skeleton, name) ?: "");
}

static const char *dwarf_fault(struct debuginfo *info)
{
	struct object *object = info->sources->object;
	Dwarf *dwarf = info->sources->dwarf;
	const void *build_id;
	const char *shared;
	Dwarf_Die unit, split;
	uint8_t type;

	if (!dwarf)
		return section_fault(object_elf(object)) ?: section_fault(object_debug_elf(object));
	if (dwelf_dwarf_gnu_debugaltlink(dwarf, &shared, &build_id) > 0 && !dwarf_getalt(dwarf))
		return arena_printf(
			"dwz moved a part of it to %s, which is missing; install that file",
			shared);
	/* Split DWARF cannot do without this section. */
	if (!elf_section_named(dwarf_getelf(dwarf), ".debug_addr", NULL))
		return NULL;
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, &type, &unit, &split);)
		if (type == DW_UT_skeleton && !split.addr)
			return split_unit_fault(info, &unit);
	return NULL;
}

void check_dwarf_is_readable(struct debuginfo *info)
{
	const char *fault = dwarf_fault(info);

	if (!fault)
		return;
	info->sources->has_unreadable_dwarf = true;
	info->sources->remedy = fault;
	diagnostic_report(diagnostic_new(WARNING, "unreadable-dwarf", (struct span){ 0 },
					 "cannot read the DWARF of %s: %s", info->name, fault));
}

const char *debuginfo_remedy(struct debuginfo *info)
{
	struct debuginfo_sources *sources = info->sources;

	if (!debuginfo_has_dwarf(info) && !sources->remedy)
		sources->remedy = info->kind == DEBUGINFO_PROGRAM ? program_remedy(info)
								  : kernel_remedy(info);
	return sources->remedy;
}

struct error *debuginfo_require_dwarf(struct debuginfo *info, const char *what)
{
	if (debuginfo_has_dwarf(info))
		return NULL;
	if (info->sources->has_unreadable_dwarf)
		return error_advise(
			error_new("%s needs DWARF debug information, and that of %s cannot be read",
				  what, info->name),
			"%s", debuginfo_remedy(info));
	return error_advise(error_new("%s needs DWARF debug information, and %s has none", what,
				      info->kind == DEBUGINFO_KERNEL ? "the kernel" : info->name),
			    "%s", debuginfo_remedy(info));
}
