// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * An object's path is only a hint. The file at that path is used if its size, time and first page
 * match. Otherwise the contents are copied from the module, which holds the mapped file open.
 */
#include "loader/stacks/mapped_file.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define SMALL_FILE (256 * 1024)
#define LARGE_FILE (64 << 20)
#define MAX_OPTIONAL_COPY_MEMORY (256 << 20)
#define MAX_COPY_MEMORY (2ULL << 30)
#define MEMORY_SHARE 16 /* a file that is being copied is in memory about three times */

static uint64_t copied_bytes;

struct error *object_dir_read(const struct object_dir *directory, const char *name,
			      struct buffer *contents)
{
	AUTO_FREE char *path = must_printf(SP_OBJECT_DIR "%s/%s", directory->module_name, name);

	return transport_read_file(directory->transport, path, contents);
}

struct error *object_dir_read_object(const struct object_dir *directory, uint32_t number,
				     struct buffer *contents)
{
	AUTO_FREE char *name = must_printf("%u", number);

	return object_dir_read(directory, name, contents);
}

static bool has_stamp(const struct stat *status, uint64_t size, struct timespec modified)
{
	return S_ISREG(status->st_mode) && (uint64_t)status->st_size == size &&
	       status->st_mtim.tv_sec == modified.tv_sec &&
	       status->st_mtim.tv_nsec == modified.tv_nsec;
}

/* Returns a descriptor, or -1 if the file is not the one described. */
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

static int open_by_path(const struct object_dir *directory,
			const struct sp_object_description *description, struct stat *status,
			pid_t *container)
{
	AUTO_FREE char *inside = NULL;
	int fd;

	if (description->kind != SP_OBJECT_FILE)
		return -1;
	fd = open_if_same(description->path, description, status);
	if (fd >= 0 || !description->pid || !transport_is_local(directory->transport))
		return fd;
	*container = (pid_t)description->pid;
	inside = must_printf("/proc/%u/root%s", description->pid, description->path);
	return open_if_same(inside, description, status);
}

static uint64_t memory_for_copies(void)
{
	uint64_t share = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEMORY_SHARE;

	return MAX(MIN(share, MAX_COPY_MEMORY), copied_bytes);
}

/* A copy keeps its names if the file is overwritten in place. Files under /usr seldom are. */
static bool is_worth_copying(const struct sp_object_description *description)
{
	if (copied_bytes > MAX_OPTIONAL_COPY_MEMORY || description->size > LARGE_FILE ||
	    description->size > memory_for_copies() - copied_bytes)
		return false;
	return description->size <= SMALL_FILE ||
	       strncmp(description->path, "/usr/", strlen("/usr/")) != 0;
}

/* Replaces *fd, which is -1 if only the module has the file. */
static struct error *copy(int *fd, const struct object_dir *directory,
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
		error = object_dir_read_object(directory, description->number, &contents);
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

struct error *mapped_file_open(struct mapped_file *mapped, const struct object_dir *directory,
			       const struct sp_object_description *description)
{
	static uint64_t serial;

	pid_t container = 0;
	AUTO_CLOSE int fd = open_by_path(directory, description, &mapped->status, &container);
	bool is_in_place = fd >= 0 && !is_worth_copying(description);
	/* Another user may have put a lookalike at that path. */
	uid_t owner = fd >= 0 && mapped->status.st_uid ? mapped->status.st_uid : description->owner;
	struct error *error = is_in_place ? NULL : copy(&fd, directory, description);

	if (error)
		return error;
	mapped->is_in_place = is_in_place;
	mapped->file = (struct untrusted_file){ .fd = take_fd(&fd),
						.name = must_strdup(description->path),
						.owner = owner,
						.size = description->size,
						.serial = ++serial,
						.container = container };
	return NULL;
}

void mapped_file_close(struct mapped_file *mapped)
{
	if (!mapped->is_in_place)
		copied_bytes -= mapped->file.size;
	untrusted_file_close(&mapped->file);
	*mapped = (struct mapped_file){ 0 };
}

bool mapped_file_is_intact(const struct mapped_file *mapped)
{
	struct stat now;

	if (!mapped->is_in_place)
		return mapped->file.name;
	return !fstat(mapped->file.fd, &now) &&
	       has_stamp(&now, mapped->status.st_size, mapped->status.st_mtim);
}
