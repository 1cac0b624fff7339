// SPDX-License-Identifier: GPL-2.0-or-later
/* A path is only a hint. A file here is used if it looks the same; else the module sends its own.
 */
#include "runtime/staprun/stacks/origin.h"

#include <fcntl.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

/* A file up to this size is copied, so that it has names even after it is rebuilt in place. */
#define COPIED_SIZE (256 * 1024)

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

/* It is examined first, since merely opening a device or a FIFO has effects. -1 if it differs. */
static int open_if_same(const char *path, const struct sp_object_description *description,
			struct stat *status)
{
	struct timespec modified = { description->modified_seconds,
				     description->modified_nanoseconds };
	char head[SP_OBJECT_HEAD_SIZE];
	AUTO_CLOSE int fd = -1;

	if (stat(path, status) || !has_stamp(status, description->size, modified))
		return -1;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0 || fstat(fd, status) || !has_stamp(status, description->size, modified) ||
	    pread(fd, head, sizeof(head), 0) != description->head_size ||
	    memcmp(head, description->head, description->head_size) != 0)
		return -1;
	return take_fd(&fd);
}

static int open_here(const struct object_folder *folder,
		     const struct sp_object_description *description, struct stat *status)
{
	AUTO_FREE char *inside = NULL;
	int fd;

	if (description->kind != SP_OBJECT_FILE)
		return -1;
	fd = open_if_same(description->path, description, status);
	if (fd >= 0 || !description->pid || !link_is_local(folder->link))
		return fd;
	inside = must_printf("/proc/%u/root%s", description->pid, description->path);
	return open_if_same(inside, description, status);
}

struct error *origin_open(struct origin *origin, const struct object_folder *folder,
			  const struct sp_object_description *description)
{
	AUTO_CLOSE int fd = open_here(folder, description, &origin->status);
	AUTO_BUFFER struct buffer contents = { 0 };
	struct error *error = NULL;

	if (fd >= 0 && description->size > COPIED_SIZE) {
		origin->is_shared = true;
		origin->fd = take_fd(&fd);
		return object_open_fd(origin->fd, description->path, &origin->object);
	}
	if (fd < 0)
		error = object_folder_read_object(folder, description->number, &contents);
	else if (!read_to_end(fd, &contents))
		error = error_from_errno("cannot read '%s'", description->path);
	if (error)
		return error;
	return object_open_memory(buffer_text(&contents), contents.length, description->path,
				  &origin->object);
}

void origin_close(struct origin *origin)
{
	object_close(origin->object);
	if (origin->is_shared)
		close(origin->fd);
	*origin = (struct origin){ 0 };
}

struct object *origin_object(const struct origin *origin)
{
	struct stat now;

	if (origin->is_shared && (fstat(origin->fd, &now) ||
				  !has_stamp(&now, origin->status.st_size, origin->status.st_mtim)))
		return NULL;
	return origin->object;
}
