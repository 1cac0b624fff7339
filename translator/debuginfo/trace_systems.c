/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A tracepoint NAME has a variable event_NAME, which points to its class, which points to the name
 * of its subsystem. This follows those pointers in the kernel's image or the module's file.
 */
#include "translator/debuginfo/trace_systems.h"

#include <string.h>

#include "lib/object/object.h"
#include "lib/util/name_table.h"
#include "translator/kernel/kernel.h"
#include "translator/debuginfo/declarations.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"

#define EVENT_PREFIX "event_"

/* In struct trace_event_call the class follows a list head; the name comes first in the class. */
#define CLASS_OFFSET (2 * sizeof(uint64_t))

struct event_source {
	Elf *elf;		  /* a module is laid out and relocated; or NULL */
	struct name_table events; /* to the address of each */
};

static void add_event(struct event_source *source, const char *symbol, uint64_t address)
{
	if (symbol && strncmp(symbol, EVENT_PREFIX, strlen(EVENT_PREFIX)) == 0)
		name_table_put(&source->events, symbol + strlen(EVENT_PREFIX),
			       arena_copy(&address, sizeof(address)));
}

static const char *bytes_at(Elf *elf, uint64_t address, size_t *available)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) ||
		    address - header.sh_addr >= header.sh_size)
			continue;

		const Elf_Data *data = elf_getdata(section, NULL);

		if (!data || !data->d_buf || data->d_size != header.sh_size)
			return NULL;
		*available = header.sh_addr + header.sh_size - address;
		return (const char *)data->d_buf + (address - header.sh_addr);
	}
	return NULL;
}

/* 0 if there is none at that address. */
static uint64_t pointer_at(Elf *elf, uint64_t address)
{
	uint64_t pointer = 0;
	size_t available;
	const char *bytes = bytes_at(elf, address, &available);

	if (bytes && available >= sizeof(pointer))
		memcpy(&pointer, bytes, sizeof(pointer));
	return pointer;
}

/* NULL unless `address` holds a pointer to a name. */
static const char *name_through(Elf *elf, uint64_t address)
{
	size_t available;
	const char *name = bytes_at(elf, pointer_at(elf, address), &available);

	return name && *name && memchr(name, '\0', available) ? name : NULL;
}

/*
 * For a kernel that lists only its functions. An event starts with an empty list head, its class
 * and its tracepoint, and each of those two starts with a name.
 */
static void add_events_by_shape(struct event_source *source)
{
	uint64_t words[4];
	GElf_Shdr header;
	const Elf_Data *data = elf_rawdata(elf_section_named(source->elf, ".data", &header), NULL);

	for (size_t at = 0; data && data->d_buf && at + sizeof(words) <= data->d_size;
	     at += sizeof(*words)) {
		memcpy(words, (const char *)data->d_buf + at, sizeof(words));
		if (words[0] || words[1] || words[2] - header.sh_addr >= header.sh_size ||
		    words[3] - header.sh_addr >= header.sh_size ||
		    !name_through(source->elf, words[2]))
			continue;

		const char *name = name_through(source->elf, words[3]);

		if (name)
			add_event(source, arena_printf(EVENT_PREFIX "%s", name),
				  header.sh_addr + at);
	}
}

static struct event_source *open_source(struct debuginfo *info)
{
	struct event_source *source = arena_new(struct event_source);
	struct kernel *kernel = info->session->kernel;
	bool is_module = info->kind == DEBUGINFO_MODULE;
	const char *path = strchr(info->name, '/') ? info->name : NULL;
	struct object *object = NULL;

	if (!path)
		error_free(is_module ? kernel_module_file(kernel, info->name, &path)
				     : kernel_image(kernel, &path));
	if (path)
		error_free(object_open(path, &object));
	if (!object)
		return source;
	source->elf = object_elf(object);
	if (!is_module) {
		vector_each(symbol, symbols_of(info))
			if (!symbol->is_function)
				add_event(source, symbol->name, symbol->address);
		if (!source->events.entries)
			add_events_by_shape(source);
		return source;
	}
	for (int i = dwfl_module_getsymtab(object_module(object)); i > 0; i--) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(object_module(object), i - 1, &symbol,
							   &address, NULL, NULL, NULL);

		if (name && GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
			add_event(source, name, address);
	}
	return source;
}

const char *trace_system_of(struct debuginfo *info, const char *tracepoint)
{
	struct name_table *sources = &target_debuginfo(info->session->kernel)->event_sources;

	if (!name_table_get(sources, info->name))
		name_table_put(sources, info->name, open_source(info));

	const struct event_source *source = name_table_get(sources, info->name);

	if (!source->elf)
		return declared_trace_system(info->session, tracepoint);
	const uint64_t *event = name_table_get(&source->events, tracepoint);
	uint64_t class = event ? pointer_at(source->elf, *event + CLASS_OFFSET) : 0;

	return class ? name_through(source->elf, class) : NULL;
}
