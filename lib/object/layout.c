// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds things in an object: sections, segments, addresses and dynamic entries. */
#include "lib/object/internal.h"

#include <fnmatch.h>
#include <string.h>

Elf_Scn *elf_section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	GElf_Shdr unwanted;
	size_t names;

	if (!header)
		header = &unwanted;
	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *found = gelf_getshdr(section, header)
					    ? elf_strptr(elf, names, header->sh_name)
					    : NULL;

		if (found && !strcmp(found, name))
			return section;
	}
	return NULL;
}

const GElf_Phdr *object_segment(const struct object *object, uint32_t type)
{
	for (size_t i = 0; i < object->segment_count; i++)
		if (object->segments[i].p_type == type)
			return &object->segments[i];
	return NULL;
}

const uint8_t *object_bytes_at(const struct object *object, uint64_t address, size_t *available)
{
	for (size_t i = 0; i < object->segment_count; i++) {
		const GElf_Phdr *segment = &object->segments[i];
		uint64_t distance = address - segment->p_vaddr;

		if (segment->p_type == PT_LOAD && distance < segment->p_filesz) {
			*available = segment->p_filesz - distance;
			return object->image + segment->p_offset + distance;
		}
	}
	*available = 0;
	return NULL;
}

bool object_address_to_offset(const struct object *object, uint64_t address, uint64_t *offset)
{
	size_t available;
	const uint8_t *bytes = object_bytes_at(object, address, &available);

	if (bytes)
		*offset = bytes - object->image;
	return bytes;
}

bool object_offset_to_address(const struct object *object, uint64_t offset, uint64_t *address)
{
	for (size_t i = 0; i < object->segment_count; i++) {
		const GElf_Phdr *segment = &object->segments[i];

		if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz) {
			*address = segment->p_vaddr + (offset - segment->p_offset);
			return true;
		}
	}
	return false;
}

bool object_next_dynamic(const struct object *object, size_t *position, GElf_Dyn *entry)
{
	const GElf_Phdr *segment = object_segment(object, PT_DYNAMIC);
	size_t size = gelf_fsize(object->elf, ELF_T_DYN, 1, EV_CURRENT);

	if (!segment || !size || *position + size > segment->p_filesz)
		return false;

	const uint8_t *bytes = object->image + segment->p_offset + *position;

	if (size == sizeof(*entry)) {
		memcpy(entry, bytes, size);
	} else {
		Elf32_Dyn narrow;

		memcpy(&narrow, bytes, sizeof(narrow));
		*entry = (GElf_Dyn){ .d_tag = narrow.d_tag, .d_un.d_val = narrow.d_un.d_val };
	}
	*position += size;
	return entry->d_tag != DT_NULL;
}

uint64_t object_dynamic_value(const struct object *object, int64_t tag)
{
	GElf_Dyn entry;

	for (size_t position = 0; object_next_dynamic(object, &position, &entry);)
		if (entry.d_tag == tag)
			return entry.d_un.d_val;
	return 0;
}

bool object_has_soname(const struct object *object, const char *pattern)
{
	uint64_t address =
		object_dynamic_value(object, DT_STRTAB) + object_dynamic_value(object, DT_SONAME);
	size_t size;
	const uint8_t *own = object_bytes_at(object, address, &size);

	return own && memchr(own, '\0', size) && !fnmatch(pattern, (const char *)own, 0);
}
