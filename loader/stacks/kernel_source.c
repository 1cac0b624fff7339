// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds vmlinux and modules where distributions put them, and places frames in them. */
#include "loader/stacks/kernel_source.h"

#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

struct kernel_part {
	struct kernel_part *next;
	char *name;
	struct object *object; /* NULL if it was not found */
	uint64_t anchor;
};

static const char *info(const struct kernel_source *source, const char *key)
{
	const char *value = module_file_info(source->module, key, NULL);

	return value ? value : "";
}

/* `size` tells static functions of one name apart: kallsyms counts their padding too. */
static bool find_function(struct object *object, const char *name, uint64_t size, uint64_t *address)
{
	Dwfl_Module *module = object_module(object);
	int count = dwfl_module_getsymtab(module);
	uint64_t best = 0;
	bool found = false;

	for (int i = 0; i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr start;
		const char *known =
			dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);

		if (!known || strcmp(known, name) != 0 || symbol.st_size > size ||
		    (found && symbol.st_size <= best))
			continue;
		best = symbol.st_size;
		*address = start;
		found = true;
	}
	return found;
}

static struct object *open_image(const struct kernel_source *source)
{
	static const struct {
		const char *before, *after;
	} places[] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	const char *build_id = info(source, "kernel_build_id");

	for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
		AUTO_FREE char *path = must_printf(
			"%s%s%s%s", i % 2 ? "" : info(source, SP_KERNEL_ROOT_KEY),
			places[i / 2].before, info(source, "kernel_release"), places[i / 2].after);
		AUTO_OBJECT struct object *object = NULL;

		error_free(object_open(path, &object));
		if (object && (!*build_id || !strcmp(object_build_id(object)->text, build_id)))
			return take_pointer(object);
	}
	return NULL;
}

/* A file's name may have "-" where the module's has "_". */
static bool is_file_of(const char *path, const char *module)
{
	const char *file = basename(path);

	while (*module && (*file == *module || (*file == '-' && *module == '_'))) {
		file++;
		module++;
	}
	return !*module && !strncmp(file, ".ko", strlen(".ko"));
}

/* `path` is as in modules.dep. The debug file is sought beside an unpacked kernel too. */
static struct object *open_module_at(const struct kernel_source *source, const char *path)
{
	const char *root = info(source, SP_KERNEL_ROOT_KEY),
		   *release = info(source, "kernel_release");
	const int length = (int)(strstr(path, ".ko") - path);
	AUTO_FREE char *own_path = must_printf("%s/lib/modules/%s/%s", root, release, path);
	AUTO_FREE char *debug_path =
		must_printf("%s/usr/lib/debug/lib/modules/%s/%.*s.ko", root, release, length, path);
	AUTO_OBJECT struct object *own = NULL;
	AUTO_OBJECT struct object *debug = NULL;

	error_free(object_open(own_path, &own));
	error_free(object_open(debug_path, &debug));
	if (own && debug && !strcmp(object_build_id(own)->text, object_build_id(debug)->text))
		return take_pointer(debug);
	return take_pointer(own);
}

static struct object *open_module(const struct kernel_source *source, const char *name)
{
	AUTO_FREE char *list_path =
		must_printf("%s/lib/modules/%s/modules.dep", info(source, SP_KERNEL_ROOT_KEY),
			    info(source, "kernel_release"));
	AUTO_BUFFER struct buffer list = { 0 };
	struct object *object = NULL;

	error_free(file_read(list_path, &list));
	for (char *rest = list.bytes; rest && !object;) {
		char *line = strsep(&rest, "\n");

		*strchrnul(line, ':') = '\0';
		if (is_file_of(line, name))
			object = open_module_at(source, line);
	}
	return object;
}

static struct kernel_part *find_part(struct kernel_source *source, const char *name)
{
	struct kernel_part *part;

	for (part = source->parts; part; part = part->next)
		if (!strcmp(part->name, name))
			return part;
	part = must_alloc(sizeof(*part));
	*part = (struct kernel_part){ .next = source->parts, .name = must_strdup(name) };
	source->parts = part;
	if (strcmp(name, "kernel") != 0) {
		part->object = open_module(source, name);
		return part;
	}
	part->object = open_image(source);
	if (part->object)
		find_function(part->object, NAME_OF(SP_KERNEL_ANCHOR), UINT64_MAX, &part->anchor);
	if (!part->anchor && !source->no_warnings)
		error_warn(error_advise(
			error_new(
				"kernel %s has no debug information here, so its frames have no file and line",
				info(source, "kernel_release")),
			"install the kernel's -dbg or debuginfo package"));
	return part;
}

struct object *kernel_source_image(struct kernel_source *source, uint64_t *anchor)
{
	const struct kernel_part *part = find_part(source, "kernel");

	*anchor = part->anchor;
	return part->anchor ? part->object : NULL;
}

struct object *kernel_source_module(struct kernel_source *source, const char *name)
{
	return find_part(source, name)->object;
}

struct object *kernel_source_find(struct kernel_source *source, const struct sp_kernel_frame *frame,
				  const char *module, uint64_t *address)
{
	const struct kernel_part *part = find_part(source, module);

	if (part->anchor) {
		*address = frame->address - frame->anchor + part->anchor;
		return part->object;
	}
	if (!part->object || !find_function(part->object, frame->names, frame->size, address))
		return NULL;
	*address += frame->offset;
	return part->object;
}

void kernel_source_free(struct kernel_source *source)
{
	while (source->parts) {
		struct kernel_part *part = source->parts;

		source->parts = part->next;
		object_close(part->object);
		free(part->name);
		free(part);
	}
}
