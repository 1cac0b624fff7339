// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds an object's separate debug file without reading it, so that the table cache can afford to
 * ask each time. libdwfl searches by build ID and on servers. Debug links are followed here,
 * because libdwfl cannot follow them without going on to the servers.
 */
#include "lib/object/internal.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <elfutils/version.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

#include "lib/util/cleanup.h"

#define DEFAULT_SEARCH_PATH ":.debug:/usr/lib/debug"
#define STALL_SECONDS 5

static char *search_path;

/* Cancels a download that makes no progress, and from then on spares the process that wait. */
static int watch_download(void *client UNUSED, long received, long total UNUSED)
{
	static atomic_bool stalled;
	static _Thread_local long last_received;
	static _Thread_local time_t last_progress, last_call;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	/* The client calls every second, so a longer pause means that this is a new download. */
	if (received != last_received || now.tv_sec - last_call > 2)
		last_progress = now.tv_sec;
	last_received = received;
	last_call = now.tv_sec;
	if (now.tv_sec - last_progress >= STALL_SECONDS)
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

	if (set_watcher)
		set_watcher(client, watch_download);
	dlclose(library);
#endif
}

/* libdwfl's searches change the module that they are given, so they get a stand-in. */
static void search_by_build_id(struct object *object, enum debug_search search)
{
	const struct build_id *id = &object->build_id;
	Dwfl *session = id->size ? dwfl_begin(debug_file_callbacks()) : NULL;
	Dwfl_Module *module = session ? dwfl_report_module(session, object->name, 0, 1) : NULL;
	__auto_type find = search == DEBUG_SEARCH_SERVERS ? dwfl_standard_find_debuginfo
							  : dwfl_build_id_find_debuginfo;
	struct debug_file *file = &object->debug_file;

	if (module && !dwfl_module_report_build_id(module, id->bytes, id->size, 0)) {
		if (search == DEBUG_SEARCH_SERVERS)
			limit_waiting(session);
		file->fd = find(module, NULL, object->name, 0, NULL, NULL, 0, &file->path);
		if (file->fd >= 0)
			fcntl(file->fd, F_SETFD, FD_CLOEXEC);
	}
	dwfl_end(session);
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

static void try_link(struct object *object, const char *root, const char *directory,
		     const char *link, uint32_t checksum)
{
	struct debug_file *file = &object->debug_file;

	if (file->fd >= 0)
		return;

	const char *separator = *directory && *directory != '/' ? "/" : "";
	AUTO_FREE char *path = must_printf("%s%s%s/%s", root, separator, directory, link);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode))
		return;
	if (status.st_dev == object->status.st_dev && status.st_ino == object->status.st_ino)
		return;
	if (belongs_to(object, fd, checksum)) {
		file->fd = take_fd(&fd);
		file->path = take_pointer(path);
	} else if (!file->rejected_path) {
		file->rejected_path = take_pointer(path);
	}
}

/* An entry of the search path is a tree that mirrors the root, or a folder beside the object. */
static void search_by_link(struct object *object, const char *object_path)
{
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(object->elf, &checksum);

	if (!link || !object_path)
		return;

	AUTO_FREE char *home = must_printf("%s%s", *object_path == '/' ? "" : "./", object_path);
	AUTO_FREE char *entries = must_strdup(search_path);

	*strrchr(home, '/') = '\0';
	for (char *rest = entries, *entry; (entry = strsep(&rest, ":"));) {
		entry += strspn(entry, "+-");
		if (*entry == '/') {
			try_link(object, entry, home, link, checksum);
			try_link(object, entry, "", link, checksum);
		} else {
			try_link(object, home, entry, link, checksum);
		}
	}
}

int object_debug_file(struct object *object, enum debug_search search)
{
	struct debug_file *file = &object->debug_file;

	if (file->searched == DEBUG_SEARCH_NONE) {
		AUTO_FREE char *real_path = realpath(object->name, NULL);

		file->searched = DEBUG_SEARCH_LOCAL;
		search_by_build_id(object, DEBUG_SEARCH_LOCAL);
		search_by_link(object, real_path);
		search_by_link(object, object->name);
	}
	if (file->fd < 0 && file->searched < search && has_servers()) {
		file->searched = search;
		search_by_build_id(object, search);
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

static int find_debuginfo(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
			  const char *file_name, const char *link, GElf_Word checksum, char **path)
{
	struct object *object = *user_data;
	Dwarf_Addr debug_bias;

	/* Once it has the debug file, libdwfl asks for the part that dwz moved to a shared one. */
	dwfl_module_info(module, NULL, NULL, NULL, &debug_bias, NULL, NULL, NULL);
	if (debug_bias != (Dwarf_Addr)-1) {
		limit_waiting(object->session);
		return dwfl_standard_find_debuginfo(module, user_data, name, base, file_name, link,
						    checksum, path);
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
