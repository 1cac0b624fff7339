// SPDX-License-Identifier: GPL-2.0-or-later
/* Repeats ld.so's breadth-first search for libraries, since running ldd would run the file. */
#include "lib/object/libraries.h"

#include <string.h>

#include "lib/object/array.h"
#include "lib/object/machine.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/sysroot.h"

#define MAX_LIBRARIES 1024
#define CACHE_PATH "/etc/ld.so.cache"

struct loaded {
	struct object *object;
	size_t parent; /* the one that first needed it */
};

struct search {
	VECTOR(struct loaded) loaded; /* the first is the caller's object */
	struct library *libraries, **tail;
	size_t requests;
	struct buffer cache; /* /etc/ld.so.cache */
};

static const char *string_at(const struct object *object, uint64_t address)
{
	size_t available;
	const uint8_t *text = object_bytes_at(object, address, &available);

	return text && memchr(text, 0, available) ? (const char *)text : NULL;
}

static const char *dynamic_string(const struct object *object, int64_t tag)
{
	uint64_t position = object_dynamic_value(object, tag);

	return position ? string_at(object, object_dynamic_value(object, DT_STRTAB) + position)
			: NULL;
}

/* ld.so passes over files that are missing, damaged or made for another machine. */
static struct object *open_compatible(const struct search *search, const char *path)
{
	const GElf_Ehdr *wanted = &search->loaded.items[0].object->header;
	AUTO_OBJECT struct object *object = NULL;
	AUTO_FREE char *own = sysroot_find(path);

	error_free(object_open(own ?: path, &object));
	if (!object || object->header.e_machine != wanted->e_machine ||
	    object->header.e_ident[EI_CLASS] != wanted->e_ident[EI_CLASS])
		return NULL;
	return take_pointer(object);
}

/* The length of $NAME or ${NAME} at `text`, or 0. */
static size_t variable_length(const char *text, const char *name)
{
	size_t length = strlen(name);

	if (text[0] != '$')
		return 0;
	if (text[1] == '{')
		return !strncmp(text + 2, name, length) && text[2 + length] == '}' ? length + 3 : 0;
	return !strncmp(text + 1, name, length) ? length + 1 : 0;
}

/* The program's origin is where it really lies; a library's is where it was found. */
static char *expand_origin(const struct search *search, size_t owner, const char *text)
{
	const char *name = search->loaded.items[owner].object->name;
	AUTO_FREE char *real = owner ? NULL : realpath(name, NULL);
	const char *path = real ? real : name;
	const char *slash = strrchr(path, '/');
	AUTO_BUFFER struct buffer expanded = { 0 };

	while (*text) {
		size_t length = variable_length(text, "ORIGIN");

		if (!length)
			buffer_putc(&expanded, *text++);
		else if (slash)
			buffer_append(&expanded, path, slash - path);
		else
			buffer_putc(&expanded, '.');
		text += length;
	}
	return must_strdup(buffer_text(&expanded));
}

static struct object *search_directories(const struct search *search, size_t owner,
					 const char *directories, const char *name)
{
	if (!directories || !*directories)
		return NULL;

	AUTO_FREE char *entries = must_strdup(directories);
	struct object *found = NULL;

	for (char *rest = entries, *entry; !found && (entry = strsep(&rest, ":;"));) {
		AUTO_FREE char *directory = expand_origin(search, owner, *entry ? entry : ".");
		AUTO_FREE char *path = must_printf("%s/%s", directory, name);

		found = open_compatible(search, path);
	}
	return found;
}

static struct object *search_cache(const struct search *search, const char *name)
{
	static const char magic[] = "glibc-ld.so.cache1.1";
	struct {
		char magic[sizeof(magic) - 1];
		uint32_t count, unused[6];
	} header;
	struct {
		uint32_t flags, name, path, unused;
		uint64_t hardware;
	} entry;
	const char *all = buffer_text(&search->cache);
	const char *start = memmem(all, search->cache.length, magic, sizeof(header.magic));
	size_t size = start ? search->cache.length - (start - all) : 0;
	struct object *found = NULL;

	if (size < sizeof(header))
		return NULL;
	memcpy(&header, start, sizeof(header));
	if (header.count > (size - sizeof(header)) / sizeof(entry))
		return NULL;
	for (size_t i = 0; i < header.count && !found; i++) {
		memcpy(&entry, start + sizeof(header) + i * sizeof(entry), sizeof(entry));
		if (entry.name < size && entry.path < size && !entry.hardware &&
		    !strcmp(start + entry.name, name))
			found = open_compatible(search, start + entry.path);
	}
	return found;
}

/* DT_RPATH is inherited from every object on the way from the program. */
static struct object *search_rpaths(const struct search *search, size_t owner, const char *name)
{
	for (;; owner = search->loaded.items[owner].parent) {
		const struct object *object = search->loaded.items[owner].object;
		const char *rpath = dynamic_string(object, DT_RUNPATH)
					    ? NULL
					    : dynamic_string(object, DT_RPATH);
		struct object *found = search_directories(search, owner, rpath, name);

		if (found || !owner)
			return found;
	}
}

/* Debian's ld.so has these built in, and a sysroot need have no cache. */
static struct object *search_multiarch(const struct search *search, const char *name)
{
	const struct machine *machine = machine_of(search->loaded.items[0].object);
	AUTO_FREE char *folders =
		machine ? must_printf("/lib/%s:/usr/lib/%s", machine->multiarch, machine->multiarch)
			: NULL;

	return search_directories(search, 0, folders, name);
}

static struct object *find_library(const struct search *search, size_t owner, const char *name)
{
	if (strchr(name, '/')) {
		AUTO_FREE char *path = expand_origin(search, owner, name);

		return open_compatible(search, path);
	}

	const char *runpath = dynamic_string(search->loaded.items[owner].object, DT_RUNPATH);
	struct object *found = runpath ? NULL : search_rpaths(search, owner, name);

	if (!found)
		found = search_directories(search, 0, getenv("LD_LIBRARY_PATH"), name);
	if (!found)
		found = search_directories(search, owner, runpath, name);
	if (!found)
		found = search_cache(search, name);
	if (!found)
		found = search_multiarch(search, name);
	if (!found)
		found = search_directories(search, 0, "/lib64:/usr/lib64:/lib:/usr/lib", name);
	return found;
}

static bool is_known_name(const struct search *search, const char *name)
{
	for (const struct library *library = search->libraries; library; library = library->next)
		if (!strcmp(library->name, name))
			return true;
	vector_each(loaded, &search->loaded) {
		const char *soname = dynamic_string(loaded->object, DT_SONAME);

		if (soname && !strcmp(soname, name))
			return true;
	}
	return false;
}

static bool is_known_file(const struct search *search, const struct object *object)
{
	vector_each(loaded, &search->loaded)
		if (loaded->object->status.st_dev == object->status.st_dev &&
		    loaded->object->status.st_ino == object->status.st_ino)
			return true;
	return false;
}

static void need(struct search *search, size_t owner, const char *name)
{
	if (!name || !*name || search->requests >= MAX_LIBRARIES || is_known_name(search, name))
		return;
	search->requests++;

	AUTO_OBJECT struct object *object = find_library(search, owner, name);

	if (object && is_known_file(search, object))
		return;

	struct library *library = must_alloc(sizeof(*library));

	library->name = must_strdup(name);
	*search->tail = library;
	search->tail = &library->next;
	if (object) {
		library->path = realpath(object->name, NULL);
		array_push(&search->loaded, { take_pointer(object), owner });
	}
}

static void need_dependencies(struct search *search, size_t owner)
{
	const struct object *object = search->loaded.items[owner].object;
	uint64_t strings = object_dynamic_value(object, DT_STRTAB);
	GElf_Dyn entry;

	for (size_t position = 0; object_next_dynamic(object, &position, &entry);)
		if (entry.d_tag == DT_NEEDED)
			need(search, owner, string_at(object, strings + entry.d_un.d_val));
}

static void need_preloads(struct search *search)
{
	const char *preloads = getenv("LD_PRELOAD");
	AUTO_FREE char *names = must_strdup(preloads ? preloads : "");

	for (char *rest = names, *name; (name = strsep(&rest, ": "));)
		need(search, 0, name);
}

static void start_search(struct search *search, struct object *object)
{
	AUTO_FREE char *own_cache = sysroot_find(CACHE_PATH);

	error_free(file_read(own_cache ?: CACHE_PATH, &search->cache));
	array_push(&search->loaded, { object, 0 });
}

static void end_search(struct search *search)
{
	for (size_t i = 1; i < search->loaded.count; i++)
		object_close(search->loaded.items[i].object);
	free(search->loaded.items);
	buffer_free(&search->cache);
}

char *object_find_library(struct object *object, const char *name)
{
	struct search search = { 0 };

	start_search(&search, object);

	AUTO_OBJECT struct object *found = find_library(&search, 0, name);

	end_search(&search);
	return found ? realpath(found->name, NULL) : NULL;
}

struct library *object_libraries(struct object *object)
{
	const GElf_Phdr *interpreter = object_segment(object, PT_INTERP);
	struct search search = { .tail = &search.libraries };

	start_search(&search, object);
	if (interpreter) {
		need(&search, 0, string_at(object, interpreter->p_vaddr));
		need_preloads(&search);
	}
	for (size_t i = 0; i < search.loaded.count; i++)
		need_dependencies(&search, i);
	end_search(&search);
	return search.libraries;
}

void libraries_free(struct library *libraries)
{
	while (libraries) {
		struct library *next = libraries->next;

		free(libraries->name);
		free(libraries->path);
		free(libraries);
		libraries = next;
	}
}
