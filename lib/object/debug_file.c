// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds an object's separate debug file without reading it, so that the table cache can afford to
 * ask each time. Folders are searched here, because libdwfl cannot search them without going on
 * to the debuginfod servers, and a probe that waits for an unwind table must not wait for those.
 */
#include "lib/object/internal.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <elfutils/version.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define DEFAULT_SEARCH_PATH ":.debug:/usr/lib/debug"
#define STALL_SECONDS 5

static char *search_path;
static int (*opener)(const char *path) = debug_file_open;
static int (*downloader)(const void *build_id, size_t size) = debug_file_download;

static _Thread_local struct {
	long received;
	time_t last_progress; /* 0 before the first report */
} download;

/* Cancels a download that makes no progress, and from then on spares the process that wait. */
UNUSED static int watch_download(void *client UNUSED, long received, long total UNUSED)
{
	static atomic_bool stalled;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	/* Until a server answers, the client counts its own rounds instead of bytes. */
	if (!download.last_progress || received > download.received + 1)
		download.last_progress = now.tv_sec;
	download.received = received;
	if (now.tv_sec - download.last_progress >= STALL_SECONDS)
		stalled = true;
	return stalled;
}

static bool has_servers(void)
{
	const char *urls = getenv("DEBUGINFOD_URLS");

	return urls && *urls;
}

/* The client's own limit is 90 seconds a file, unless the user has chosen another. */
static void limit_waiting(Dwfl *session UNUSED)
{
#if _ELFUTILS_PREREQ(0, 188)
	if (!has_servers() || getenv("DEBUGINFOD_TIMEOUT"))
		return;

	void *client = dwfl_get_debuginfod_client(session);
	void *library = client ? dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;

	if (!library)
		return;

	void (*set_watcher)(void *, int (*)(void *, long, long)) =
		dlsym(library, "debuginfod_set_progressfn");

	download.last_progress = 0;
	if (set_watcher)
		set_watcher(client, watch_download);
	dlclose(library);
#endif
}

void debug_files_delegate(int (*open_file)(const char *path),
			  int (*download_file)(const void *build_id, size_t size))
{
	opener = open_file;
	downloader = download_file;
}

int debug_file_open(const char *path)
{
	AUTO_CLOSE int fd = open_regular_file(path);
	char magic[SELFMAG];

	return fd >= 0 && pread(fd, magic, SELFMAG, 0) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG)
		       ? take_fd(&fd)
		       : -1;
}

/* A debug link may bear the object's own name, and the object may have been opened as a copy. */
static bool is_same_file(const struct object *object, int fd)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	size_t size = 0;
	const char *bytes = elf_rawfile(elf, &size);
	bool is_same = bytes && size == object->image_size && !memcmp(bytes, object->image, size);

	elf_end(elf);
	return is_same;
}

static bool belongs_to(const struct object *object, int fd, uint32_t checksum)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const struct build_id *id = &object->build_id;
	const void *bytes;
	size_t size;
	bool belongs;

	if (!elf)
		return false;
	if (id->size) {
		belongs = dwelf_elf_gnu_build_id(elf, &bytes) == (ssize_t)id->size &&
			  !memcmp(bytes, id->bytes, id->size);
	} else {
		bytes = elf_rawfile(elf, &size);
		belongs = bytes && crc32_z(0, bytes, size) == checksum;
	}
	elf_end(elf);
	return belongs;
}

/* Takes over both `fd`, which may be -1, and `path`. */
static void consider(struct object *object, int fd, char *path, uint32_t checksum)
{
	struct debug_file *file = &object->debug_file;
	bool is_candidate = fd >= 0 && !is_same_file(object, fd);

	if (is_candidate && belongs_to(object, fd, checksum)) {
		file->fd = take_fd(&fd);
		file->path = take_pointer(path);
	} else if (is_candidate && !file->rejected_path) {
		file->rejected_path = take_pointer(path);
	}
	cleanup_close(&fd);
	free(path);
}

static void try_file(struct object *object, const char *root, const char *directory,
		     const char *name, uint32_t checksum)
{
	if (object->debug_file.fd >= 0)
		return;

	const char *separator = *directory && *directory != '/' ? "/" : "";
	char *path = must_printf("%s%s%s/%s", root, separator, directory, name);

	consider(object, opener(path), path, checksum);
}

static void search_tree(struct object *object, const char *root, const char *home, const char *link,
			uint32_t checksum)
{
	const char *id = object->build_id.text;

	if (*id) {
		AUTO_FREE char *name = must_printf("%.2s/%s.debug", id, id + 2);

		try_file(object, root, ".build-id", name, 0);
	}
	if (link) {
		try_file(object, root, home, link, checksum);
		try_file(object, root, "", link, checksum);
	}
}

/* An entry of the search path is a tree that mirrors the root, or a folder beside the object. */
static void search_locally(struct object *object, const char *object_path)
{
	GElf_Word checksum = 0;
	const char *link = dwelf_elf_gnu_debuglink(object->elf, &checksum);
	AUTO_FREE char *home = must_printf("%s%s", *object_path == '/' ? "" : "./", object_path);
	AUTO_FREE char *entries = must_strdup(search_path);
	int root_length = 0;

	*strrchr(home, '/') = '\0';
	sscanf(home, "/proc/%*[0-9]/root%n", &root_length);
	for (char *rest = entries, *entry; (entry = strsep(&rest, ":"));) {
		entry += strspn(entry, "+-");
		if (*entry == '/' && root_length) {
			/* A container's debug packages are installed inside it. */
			AUTO_FREE char *inside = must_printf("%.*s%s", root_length, home, entry);

			search_tree(object, inside, home + root_length, link, checksum);
		}
		if (*entry == '/')
			search_tree(object, entry, home + root_length, link, checksum);
		else if (link)
			try_file(object, home, entry, link, checksum);
	}
}

/*
 * libdwfl is given a stand-in for the module, and no folders: if it found a file in one, it would
 * attach that to the module without a descriptor, and later close descriptor 0.
 */
int debug_file_download(const void *build_id, size_t size)
{
	static char *no_folders = "";
	static const Dwfl_Callbacks callbacks = { .debuginfo_path = &no_folders };
	Dwfl *session = size && has_servers() ? dwfl_begin(&callbacks) : NULL;
	Dwfl_Module *module = session ? dwfl_report_module(session, "wanted", 0, 1) : NULL;
	AUTO_FREE char *path = NULL;
	int fd = -1;

	if (module && !dwfl_module_report_build_id(module, build_id, size, 0)) {
		limit_waiting(session);
		fd = dwfl_standard_find_debuginfo(module, NULL, "wanted", 0, NULL, NULL, 0, &path);
	}
	if (fd >= 0)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	dwfl_end(session);
	return fd;
}

int object_debug_file(struct object *object, enum debug_search search)
{
	struct debug_file *file = &object->debug_file;

	if (file->searched == DEBUG_SEARCH_NONE) {
		AUTO_FREE char *real_path = realpath(object->name, NULL);

		file->searched = DEBUG_SEARCH_LOCAL;
		search_locally(object, object->name);
		if (real_path && strcmp(real_path, object->name) != 0)
			search_locally(object, real_path);
	}
	if (file->fd < 0 && file->searched < search) {
		file->searched = search;
		consider(object, downloader(object->build_id.bytes, object->build_id.size), NULL,
			 0);
	}
	return file->fd;
}

Elf *object_debug_elf(struct object *object)
{
	struct debug_file *file = &object->debug_file;

	if (!file->elf && object_debug_file(object, DEBUG_SEARCH_LOCAL) >= 0)
		file->elf = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
	return file->elf;
}

const char *object_rejected_debug_file(const struct object *object)
{
	return object->debug_file.fd < 0 ? object->debug_file.rejected_path : NULL;
}

static int download_shared_part(Dwfl_Module *module)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
	const char *name;
	const void *build_id;
	ssize_t size = dwarf ? dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &build_id) : 0;

	return size > 0 ? downloader(build_id, size) : -1;
}

static int find_debuginfo(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
			  const char *file_name, const char *link, GElf_Word checksum, char **path)
{
	struct object *object = *user_data;
	Dwarf_Addr debug_bias;

	/* Once it has the debug file, libdwfl asks for the part that dwz moved to a shared one. */
	dwfl_module_info(module, NULL, NULL, NULL, &debug_bias, NULL, NULL, NULL);
	if (debug_bias != (Dwarf_Addr)-1) {
		limit_waiting(object->session);

		int fd = dwfl_standard_find_debuginfo(module, user_data, name, base, file_name,
						      link, checksum, path);

		return fd >= 0 || has_servers() ? fd : download_shared_part(module);
	}
	if (object_debug_file(object, DEBUG_SEARCH_SERVERS) < 0)
		return -1;
	if (object->debug_file.path)
		*path = must_strdup(object->debug_file.path);
	return fcntl(object->debug_file.fd, F_DUPFD_CLOEXEC, 0);
}

/* As in SystemTap, a value that starts with '+' or '-' adds to the default. */
static void choose_search_path(void)
{
	const char *chosen = getenv("SYSTEMTAP_DEBUGINFO_PATH");

	if (!chosen || !*chosen)
		search_path = must_strdup(DEFAULT_SEARCH_PATH);
	else if (*chosen == '+' || *chosen == '-')
		search_path = must_printf("%s:%s", chosen + 1, DEFAULT_SEARCH_PATH);
	else
		search_path = must_strdup(chosen);
}

const Dwfl_Callbacks *debug_file_callbacks(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_debuginfo,
		.section_address = dwfl_offline_section_address,
		.debuginfo_path = &search_path,
	};

	pthread_once(&once, choose_search_path);
	return &callbacks;
}
