// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Maps code in unusual ways, and calls leaf() through it. leaf() makes one system call, getppid.
 * Usage: mappings MODE [PLUGIN [COUNT]], where PLUGIN is a path to libplugin.so or a variant.
 */
#include <dlfcn.h>
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "frames.h"

typedef void plugin_function(void (*callback)(void));

static size_t page_size;
static char image[1 << 20];

FRAME void leaf(void)
{
	getppid();
	NO_TAIL_CALL();
}

static void *check_mapping(void *address)
{
	if (address == MAP_FAILED)
		err(1, "cannot map memory");
	return address;
}

static plugin_function *load_plugin(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	if (!library)
		errx(1, "%s", dlerror());
	return dlsym(library, "plugin_run");
}

static size_t read_image(const char *path)
{
	FILE *file = fopen(path, "r");
	size_t size = file ? fread(image, 1, sizeof(image) / 2, file) : 0;

	if (!size || fclose(file))
		err(1, "%s", path);
	return size;
}

static void write_image(const char *path, size_t offset, size_t size)
{
	int fd = open(path, O_WRONLY | O_CREAT, 0755);

	if (fd < 0 || pwrite(fd, image, size, offset) < 0 || close(fd))
		err(1, "%s", path);
}

/* Keeps COUNT copies of the plugin open, no two of the same size, and calls each twice. */
static FRAME void libraries(char **arguments)
{
	const size_t size = read_image(arguments[0]), count = strtoul(arguments[1], NULL, 10);
	plugin_function **functions = calloc(count, sizeof(*functions));
	char path[32];

	for (size_t i = 0; i < count; i++) {
		snprintf(path, sizeof(path), "./copy%zu.so", i);
		write_image(path, 0, size + i);
		functions[i] = load_plugin(path);
	}
	/* Leaves time for two garbage collections of objects. */
	sleep(1);
	for (size_t i = 0; i < 2 * count; i++)
		functions[i % count](leaf);
	free(functions);
}

static FRAME void spin(void)
{
	while (clock() < CLOCKS_PER_SEC / 2)
		for (volatile int i = 0; i < 100000; i++)
			;
}

/* A child that never calls exec, and is busy for half a second. */
static FRAME void worker(UNUSED char **arguments)
{
	if (fork() == 0) {
		spin();
		_exit(0);
	}
	wait(NULL);
}

static void *page_of(const void *address)
{
	return (void *)((uintptr_t)address & -page_size);
}

/* Moves the page with one plugin's code to where that of another, with other frames, lies. */
static FRAME void moved(char **arguments)
{
	plugin_function *first = load_plugin(arguments[0]), *second = load_plugin(arguments[1]);

	first(leaf);
	check_mapping(mremap(page_of(second), page_size, page_size, MREMAP_MAYMOVE | MREMAP_FIXED,
			     page_of(first)));
	((plugin_function *)((char *)page_of(first) + ((uintptr_t)second & (page_size - 1))))(leaf);
	/* The plugins' destructors are no longer in place. */
	_exit(0);
}

static int copy_segments(struct dl_phdr_info *object, UNUSED size_t size, void *fd)
{
	if (*object->dlpi_name && !strstr(object->dlpi_name, "plugin"))
		return 0;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		char *address = (char *)object->dlpi_addr + segment->p_vaddr;
		char *start = page_of(address), *copy;
		size_t length = (char *)page_of(address + segment->p_memsz + page_size - 1) - start;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		if (fd && ftruncate(*(int *)fd = memfd_create("text", 0), length))
			err(1, "memfd");
		copy = check_mapping(mmap(NULL, length, PROT_READ | PROT_WRITE,
					  MAP_PRIVATE | (fd ? 0 : MAP_ANONYMOUS),
					  fd ? *(int *)fd : -1, 0));
		memcpy(copy, start, length);
		__builtin___clear_cache(copy, copy + length);
		mprotect(copy, length, PROT_READ | PROT_EXEC);
		check_mapping(mremap(copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, start));
	}
	return 0;
}

/* Replaces its own text and the plugin's with copies, as is done for huge pages. */
static FRAME void copied(char **arguments)
{
	plugin_function *run = load_plugin(arguments[0]);
	int fd;

	run(leaf);
	dl_iterate_phdr(copy_segments, NULL);
	run(leaf);
	dl_iterate_phdr(copy_segments, &fd);
	run(leaf);
	NO_TAIL_CALL();
}

/* Maps the plugin's segments from `offset` in a file, and gives the address of its first byte. */
static char *map_from_archive(const char *path, size_t offset)
{
	const ElfW(Ehdr) *header = (const void *)image;
	const ElfW(Phdr) *segments = (const void *)(image + header->e_phoff);
	char *base = check_mapping(
		mmap(NULL, sizeof(image), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	int fd = open(path, O_RDONLY);

	if (pread(fd, image, page_size, offset) < 0)
		err(1, "%s", path);
	for (const ElfW(Phdr) *at = segments; at < segments + header->e_phnum; at++)
		if (at->p_type == PT_LOAD)
			check_mapping(mmap(
				page_of(base + at->p_vaddr), at->p_filesz + at->p_vaddr % page_size,
				PROT_READ | (at->p_flags & PF_X ? PROT_EXEC : 0),
				MAP_PRIVATE | MAP_FIXED, fd, offset + (at->p_offset & -page_size)));
	close(fd);
	return base;
}

/* Stores each plugin in one file, as in an uncompressed archive, and runs it from there. */
static FRAME void archived(char **arguments)
{
	for (size_t i = 0; arguments[i]; i++)
		write_image("archive", (i + 1) * sizeof(image), read_image(arguments[i]));
	for (size_t i = 0; arguments[i]; i++) {
		char *function = (char *)load_plugin(arguments[i]), *base;
		Dl_info loaded;

		dladdr(function, &loaded);
		base = map_from_archive("archive", (i + 1) * sizeof(image));
		((plugin_function *)(base + (function - (char *)loaded.dli_fbase)))(leaf);
	}
}

static const struct mode {
	const char *name;
	void (*run)(char **arguments);
} modes[] = {
	{ "libraries", libraries }, { "worker", worker },     { "moved", moved },
	{ "copied", copied },	    { "archived", archived },
};

int main(int count, char **words)
{
	page_size = sysconf(_SC_PAGESIZE);
	for (size_t i = 0; count > 1 && i < sizeof(modes) / sizeof(modes[0]); i++)
		if (!strcmp(modes[i].name, words[1])) {
			modes[i].run(words + 2);
			return 0;
		}
	return 2;
}
