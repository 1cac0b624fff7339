// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/util/cleanup.h"

#define READ_SIZE 65536

bool read_to_end(int fd, struct buffer *contents)
{
	for (;;) {
		ssize_t count = read(fd, buffer_reserve(contents, READ_SIZE), READ_SIZE);

		if (count < 0 && errno == EINTR)
			continue;
		buffer_resize(contents, contents->length + (count > 0 ? count : 0));
		if (count <= 0)
			return count == 0;
	}
}

bool write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = write(fd, (const char *)bytes + done, size - done);

		if (count >= 0)
			done += count;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	return true;
}

int open_regular_file(const char *path)
{
	AUTO_CLOSE int place = open(path, O_PATH | O_CLOEXEC);
	struct stat status;

	if (place < 0 || fstat(place, &status) || !S_ISREG(status.st_mode))
		return -1;

	AUTO_FREE char *same_file = must_printf("/proc/self/fd/%d", place);
	const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
	int fd = open(same_file, flags);

	/* A build in a chroot may have no /proc. */
	return fd < 0 && errno == ENOENT ? open(path, flags) : fd;
}

struct error *file_read_if_magic(const char *path, const char *magic, struct buffer *contents)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	char byte;

	for (; fd >= 0 && *magic && TEMP_FAILURE_RETRY(read(fd, &byte, 1)) == 1; magic++) {
		buffer_putc(contents, byte);
		if (byte != *magic)
			return NULL;
	}
	if (fd < 0 || !read_to_end(fd, contents))
		return error_from_errno("cannot read '%s'", path);
	return NULL;
}

struct error *file_read(const char *path, struct buffer *contents)
{
	return file_read_if_magic(path, "", contents);
}

struct error *file_replace(const char *path, const void *bytes, size_t size)
{
	AUTO_FREE char *draft = must_printf("%s.XXXXXX", path);
	AUTO_CLOSE int fd = mkostemp(draft, O_CLOEXEC);

	if (fd >= 0 && write_all(fd, bytes, size) && !fchmod(fd, 0644) && !rename(draft, path))
		return NULL;

	struct error *error = error_from_errno("cannot write '%s'", path);

	if (fd >= 0)
		unlink(draft);
	return error;
}
