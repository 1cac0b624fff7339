/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A tracepoint NAME has a variable event_NAME, which points to its class, which points to the name
 * of its subsystem. This follows those pointers in the kernel's image or the module's file.
 */
#include "translator/probes/trace_systems.h"

#include <string.h>

#include "lib/object/object.h"
#include "lib/util/name_table.h"
#include "translator/debuginfo/kallsyms.h"

#define EVENT_PREFIX "event_"

/* In struct trace_event_call the class follows a list head; the name comes first in the class. */
#define CLASS_OFFSET (2 * sizeof(uint64_t))

/* A section and an offset into it in a module; an address, in no section, in the kernel. */
struct location {
	size_t section;
	uint64_t offset;
};

struct event_source {
	struct object *object;	  /* or NULL */
	struct name_table events; /* to the location of each */
	Elf_Data *symbols;	  /* a module's */
};

static void add_event(struct event_source *source, const char *symbol, struct location location)
{
	if (symbol && strncmp(symbol, EVENT_PREFIX, strlen(EVENT_PREFIX)) == 0)
		name_table_put(&source->events, symbol + strlen(EVENT_PREFIX),
			       arena_copy(&location, sizeof(location)));
}

static void list_module_events(struct event_source *source)
{
	Elf *elf = object_elf(source->object);
	GElf_Shdr header;
	Elf_Scn *table = elf_section_named(elf, ".symtab", &header);
	GElf_Sym symbol;

	source->symbols = table ? elf_getdata(table, NULL) : NULL;
	for (int i = 0; source->symbols && gelf_getsym(source->symbols, i, &symbol); i++)
		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
			add_event(source, elf_strptr(elf, header.sh_link, symbol.st_name),
				  (struct location){ symbol.st_shndx, symbol.st_value });
}

static struct event_source *open_source(struct debuginfo *info)
{
	struct event_source *source = arena_new(struct event_source);
	struct kernel *kernel = info->session->kernel;
	bool is_module = info->kind == DEBUGINFO_MODULE;
	const char *path = strchr(info->name, '/') ? info->name : NULL;

	if (!path)
		error_free(is_module ? kernel_module_file(kernel, info->name, &path)
				     : kernel_image(kernel, &path));
	if (path)
		error_free(object_open(path, &source->object));
	if (source->object && is_module)
		list_module_events(source);
	else if (source->object)
		vector_each(symbol, kallsyms_of(kernel))
			if (!kallsym_is_code(symbol))
				add_event(source, symbol->name,
					  (struct location){ 0, symbol->address });
	return source;
}

static const char *bytes_at(const struct event_source *source, struct location location,
			    size_t *available)
{
	if (!source->symbols)
		return (const char *)object_bytes_at(source->object, location.offset, available);

	const Elf_Data *data =
		elf_getdata(elf_getscn(object_elf(source->object), location.section), NULL);

	if (!data || !data->d_buf || location.offset >= data->d_size)
		return NULL;
	*available = data->d_size - location.offset;
	return (const char *)data->d_buf + location.offset;
}

/* In a module, a pointer is still a relocation. */
static bool follow_relocation(const struct event_source *source, struct location *location)
{
	Elf *elf = object_elf(source->object);
	GElf_Rela relocation;
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
		    header.sh_info != location->section)
			continue;

		Elf_Data *data = elf_getdata(section, NULL);

		for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
			if (relocation.r_offset != location->offset ||
			    !gelf_getsym(source->symbols, (int)GELF_R_SYM(relocation.r_info),
					 &symbol))
				continue;
			*location = (struct location){ symbol.st_shndx,
						       symbol.st_value + relocation.r_addend };
			return true;
		}
	}
	return false;
}

static bool follow(const struct event_source *source, struct location *location)
{
	size_t available;

	if (source->symbols)
		return follow_relocation(source, location);

	const char *pointer = bytes_at(source, *location, &available);

	if (!pointer || available < sizeof(location->offset))
		return false;
	memcpy(&location->offset, pointer, sizeof(location->offset));
	return true;
}

const char *trace_system_of(struct debuginfo *info, const char *tracepoint)
{
	static struct name_table sources;

	if (!name_table_get(&sources, info->name))
		name_table_put(&sources, info->name, open_source(info));

	const struct event_source *source = name_table_get(&sources, info->name);
	const struct location *event = name_table_get(&source->events, tracepoint);
	size_t available;

	if (!event)
		return NULL;

	struct location location = { event->section, event->offset + CLASS_OFFSET };

	for (int pointer = 0; pointer < 2; pointer++)
		if (!follow(source, &location))
			return NULL;

	const char *name = bytes_at(source, location, &available);

	return name && *name && memchr(name, '\0', available) ? name : NULL;
}
