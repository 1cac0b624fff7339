// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/module/module_file.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "formats/protocol.h"

#include "config.h"
#include "lib/util/file.h"

const void *module_file_section(const struct module_file *module, const char *name, size_t *size)
{
	size_t names;

	if (elf_getshdrstrndx(module->elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(module->elf, section));) {
		GElf_Shdr header;
		const char *found = gelf_getshdr(section, &header)
					    ? elf_strptr(module->elf, names, header.sh_name)
					    : NULL;

		if (!found || strcmp(found, name) != 0 || header.sh_offset > module->image.length ||
		    header.sh_size > module->image.length - header.sh_offset)
			continue;
		*size = header.sh_size;
		return module->image.bytes + header.sh_offset;
	}
	return NULL;
}

static const char *find_entry(const struct module_file *module, const char *section,
			      const char *key, const char *previous)
{
	size_t size, key_length = strlen(key);
	const char *entries = module_file_section(module, section, &size);

	if (!entries || !size || entries[size - 1])
		return NULL;
	for (const char *entry = previous ? previous + strlen(previous) + 1 : entries;
	     entry < entries + size; entry += strlen(entry) + 1)
		if (!strncmp(entry, key, key_length) && entry[key_length] == '=')
			return entry + key_length + 1;
	return NULL;
}

const char *module_file_info(const struct module_file *module, const char *key,
			     const char *previous)
{
	return find_entry(module, SP_INFO_SECTION, key, previous);
}

bool module_needs(const struct module_file *module, enum sp_capability capability)
{
	for (const char *need = NULL; (need = module_file_info(module, "needs", need));)
		if (!strcmp(need, sp_capability_name(capability)))
			return true;
	return false;
}

static bool is_capability(const char *name)
{
	for (enum sp_capability each = 0; each < SP_CAPABILITY_COUNT; each++)
		if (!strcmp(sp_capability_name(each), name))
			return true;
	return false;
}

static struct error *too_new(const struct module_file *module, const char *what, const char *value)
{
	return error_advise(error_new("'%s' needs %s %s, which staprun " PACKAGE_VERSION " lacks",
				      module->path, what, value),
			    "use a staprun at least as new as the stap that built it");
}

static struct error *check(const struct module_file *module)
{
	const char *protocol = module_file_info(module, "protocol", NULL);

	if (!protocol || !module->name || !module_file_info(module, "kernel_release", NULL))
		return error_advise(
			error_new("'%s' is not a whole module built by Spile's stap", module->path),
			"build one with 'stap -p4 -m NAME SCRIPT'; SystemTap's modules need its own staprun");
	if (strtol(protocol, NULL, 10) > SP_PROTOCOL_VERSION)
		return too_new(module, "protocol version", protocol);
	for (const char *need = NULL; (need = module_file_info(module, "needs", need));)
		if (!is_capability(need))
			return too_new(module, "the capability", need);
	return NULL;
}

struct error *module_file_open(struct module_file *module, const char *path)
{
	*module = (struct module_file){ .path = path };

	struct error *error = file_read_if_magic(path, ELFMAG, &module->image);

	if (error)
		return error_advise(error,
				    "give the path of a module built with 'stap -p4 -m NAME'");
	elf_version(EV_CURRENT);
	module->elf = elf_memory(module->image.bytes, module->image.length);
	module->name = find_entry(module, ".modinfo", "name", NULL);
	return check(module);
}

void module_file_close(struct module_file *module)
{
	elf_end(module->elf);
	buffer_free(&module->image);
}
