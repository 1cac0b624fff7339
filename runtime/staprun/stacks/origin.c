// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A path is only a hint. A file here is used if it looks the same; else the module sends its own.
 */
#include "runtime/staprun/stacks/origin.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define SMALL_FILE (256 * 1024)
#define LARGE_FILE (64 << 20)
#define MEMORY_FOR_PRECAUTIONS (256 << 20)
#define MOST_MEMORY_FOR_COPIES (2ULL << 30)
#define MEMORY_SHARE 16 /* a file on its way is held about three times over */

static uint64_t copied_bytes;

struct error *object_folder_read(const struct object_folder *folder, const char *name,
				 struct buffer *contents)
{
	AUTO_FREE char *path = must_printf(SP_OBJECTS_FOLDER "%s/%s", folder->module_name, name);

	return link_read_file(folder->link, path, contents);
}

struct error *object_folder_read_object(const struct object_folder *folder, uint32_t number,
					struct buffer *contents)
{
	AUTO_FREE char *name = must_printf("%u", number);

	return object_folder_read(folder, name, contents);
}

static bool has_stamp(const struct stat *status, uint64_t size, struct timespec modified)
{
	return S_ISREG(status->st_mode) && (uint64_t)status->st_size == size &&
	       status->st_mtim.tv_sec == modified.tv_sec &&
	       status->st_mtim.tv_nsec == modified.tv_nsec;
}

/* -1 if it differs. */
static int open_if_same(const char *path, const struct sp_object_description *description,
			struct stat *status)
{
	struct timespec modified = { description->modified_seconds,
				     description->modified_nanoseconds };
	char head[SP_OBJECT_HEAD_SIZE];
	AUTO_CLOSE int fd = open_regular_file(path);

	if (fd < 0 || fstat(fd, status) || !has_stamp(status, description->size, modified) ||
	    pread(fd, head, sizeof(head), 0) != description->head_size ||
	    memcmp(head, description->head, description->head_size) != 0)
		return -1;
	return take_fd(&fd);
}

static int open_here(const struct object_folder *folder,
		     const struct sp_object_description *description, struct stat *status,
		     pid_t *container)
{
	AUTO_FREE char *inside = NULL;
	int fd;

	if (description->kind != SP_OBJECT_FILE)
		return -1;
	fd = open_if_same(description->path, description, status);
	if (fd >= 0 || !description->pid || !link_is_local(folder->link))
		return fd;
	*container = (pid_t)description->pid;
	inside = must_printf("/proc/%u/root%s", description->pid, description->path);
	return open_if_same(inside, description, status);
}

static uint64_t memory_for_copies(void)
{
	uint64_t share = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEMORY_SHARE;

	return MAX(MIN(share, MOST_MEMORY_FOR_COPIES), copied_bytes);
}

/* A copy keeps its names if the file is overwritten in place, which no package manager does. */
static bool is_worth_copying(const struct sp_object_description *description)
{
	if (copied_bytes > MEMORY_FOR_PRECAUTIONS || description->size > LARGE_FILE ||
	    description->size > memory_for_copies() - copied_bytes)
		return false;
	return description->size <= SMALL_FILE ||
	       strncmp(description->path, "/usr/", strlen("/usr/")) != 0;
}

/* Replaces *fd, which is -1 if only the module has the file. */
static struct error *copy(int *fd, const struct object_folder *folder,
			  const struct sp_object_description *description)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct error *error = NULL;

	if (description->size > memory_for_copies() - copied_bytes)
		return error_new("'%s' is out of reach by its path, and too large to copy",
				 description->path);
	if (*fd >= 0) {
		ssize_t count = pread(*fd, buffer_reserve(&contents, description->size),
				      description->size, 0);

		if (count < 0)
			return error_from_errno("cannot read '%s'", description->path);
		buffer_resize(&contents, count);
	} else {
		error = object_folder_read_object(folder, description->number, &contents);
	}
	if (error)
		return error;
	cleanup_close(fd);
	*fd = memfd_create("spile-object", MFD_CLOEXEC);
	if (*fd < 0 || !write_all(*fd, contents.bytes, contents.length))
		return error_from_errno("cannot keep a copy of '%s'", description->path);
	copied_bytes += description->size;
	return NULL;
}

struct error *origin_open(struct origin *origin, const struct object_folder *folder,
			  const struct sp_object_description *description)
{
	static uint64_t serial;

	pid_t container = 0;
	AUTO_CLOSE int fd = open_here(folder, description, &origin->status, &container);
	bool is_shared = fd >= 0 && !is_worth_copying(description);
	/* Another user may have put a lookalike at that path. */
	uid_t owner = fd >= 0 && origin->status.st_uid ? origin->status.st_uid : description->owner;
	struct error *error = is_shared ? NULL : copy(&fd, folder, description);

	if (error)
		return error;
	origin->is_shared = is_shared;
	origin->file = (struct untrusted_file){ .fd = take_fd(&fd),
						.name = must_strdup(description->path),
						.owner = owner,
						.size = description->size,
						.serial = ++serial,
						.container = container };
	return NULL;
}

void origin_close(struct origin *origin)
{
	if (!origin->is_shared)
		copied_bytes -= origin->file.size;
	untrusted_file_close(&origin->file);
	*origin = (struct origin){ 0 };
}

bool origin_is_intact(const struct origin *origin)
{
	struct stat now;

	if (!origin->is_shared)
		return origin->file.name;
	return !fstat(origin->file.fd, &now) &&
	       has_stamp(&now, origin->status.st_size, origin->status.st_mtim);
}
