// SPDX-License-Identifier: GPL-2.0-or-later
/* The cache's entries: each is one file, written under another name and renamed into place. */
#include "lib/util/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <xxhash.h>

#include "lib/util/cache_folder.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"

/* Follows an entry's contents. */
struct seal {
	XXH128_hash_t checksum;
	uint64_t size;
	/*
	 * The file's modification time: while it stands, a large file need not be read to check it.
	 */
	int64_t modified;
};

void cache_key_add(struct cache_key *key, const void *bytes, size_t size)
{
	XXH128_hash_t pair[] = { { key->low, key->high }, XXH3_128bits(bytes, size) };
	XXH128_hash_t digest = XXH3_128bits(pair, sizeof(pair));

	*key = (struct cache_key){ digest.low64, digest.high64 };
}

void cache_key_add_text(struct cache_key *key, const char *text)
{
	cache_key_add(key, text, strlen(text));
}

void cache_key_add_stamp(struct cache_key *key, const char *path)
{
	struct stat status = { 0 };
	bool exists = stat(path, &status) == 0;
	int64_t stamp[] = { exists, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec };

	cache_key_add(key, stamp, sizeof(stamp));
}

static char *entry_path(const char *kind, const struct cache_key *key, const char *suffix)
{
	const char *folder = cache_folder();

	if (!folder)
		return NULL;
	return must_printf("%s/%s-%016" PRIx64 "%016" PRIx64 "%s", folder, kind, key->high,
			   key->low, suffix);
}

/*
 * Returns a descriptor, or -1 unless the entry is ours and of the length that it was stored with.
 */
static int open_entry(const char *path, struct seal *seal, struct stat *status)
{
	AUTO_CLOSE int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;

	if (fd < 0 || fstat(fd, status) != 0 || status->st_uid != geteuid())
		return -1;

	off_t size = status->st_size - (off_t)sizeof(*seal);

	if (size < 0 || pread(fd, seal, sizeof(*seal), size) != sizeof(*seal) ||
	    seal->size != (uint64_t)size)
		return -1;
	cache_folder_touch(fd, status);
	return take_fd(&fd);
}

static bool read_checked(int fd, const struct seal *seal, struct buffer *contents)
{
	size_t start = contents->length;

	buffer_reserve(contents, seal->size + sizeof(*seal));

	bool is_intact =
		read_to_end(fd, contents) && contents->length - start >= seal->size &&
		XXH128_isEqual(XXH3_128bits(contents->bytes + start, seal->size), seal->checksum);

	buffer_resize(contents, start + (is_intact ? seal->size : 0));
	return is_intact;
}

bool cache_load(const char *kind, const struct cache_key *key, struct buffer *contents)
{
	struct seal seal;
	struct stat status;
	AUTO_FREE char *path = entry_path(kind, key, "");
	AUTO_CLOSE int fd = open_entry(path, &seal, &status);

	return fd >= 0 && read_checked(fd, &seal, contents);
}

char *cache_find_file(const char *kind, const struct cache_key *key)
{
	struct seal seal;
	struct stat status;
	AUTO_BUFFER struct buffer contents = { 0 };
	AUTO_FREE char *path = entry_path(kind, key, "");
	AUTO_CLOSE int fd = open_entry(path, &seal, &status);

	if (fd < 0 || (status.st_mtime != seal.modified && !read_checked(fd, &seal, &contents)))
		return NULL;
	return take_pointer(path);
}

void *cache_map(const char *kind, const struct cache_key *key)
{
	AUTO_FREE char *path = cache_find_file(kind, key);
	AUTO_CLOSE int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0)
		return NULL;

	void *bytes = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);

	return bytes == MAP_FAILED ? NULL : bytes;
}

static bool write_sealed(int fd, const void *bytes, size_t size)
{
	/* In the past, so that even a write in this same second shows. */
	struct seal seal = { XXH3_128bits(bytes, size), size, time(NULL) - 2 };
	const struct timespec times[] = { { .tv_nsec = UTIME_NOW }, { .tv_sec = seal.modified } };

	return write_all(fd, bytes, size) && write_all(fd, &seal, sizeof(seal)) &&
	       futimens(fd, times) == 0;
}

bool cache_store(const char *kind, const struct cache_key *key, const void *bytes, size_t size)
{
	AUTO_FREE char *path = entry_path(kind, key, "");
	AUTO_FREE char *draft = entry_path(kind, key, ".XXXXXX");
	AUTO_CLOSE int fd = draft ? mkostemp(draft, O_CLOEXEC) : -1;

	if (fd < 0)
		return false;

	bool is_stored = write_sealed(fd, bytes, size) && rename(draft, path) == 0;

	if (!is_stored)
		unlink(draft);
	cache_folder_trim();
	return is_stored;
}

struct error *cache_store_file(const char *kind, const struct cache_key *key, const void *bytes,
			       size_t size, char **path)
{
	if (cache_store(kind, key, bytes, size)) {
		*path = entry_path(kind, key, "");
		return NULL;
	}

	AUTO_CLOSE int fd = memfd_create(kind, MFD_CLOEXEC);

	if (fd < 0 || !write_all(fd, bytes, size))
		return error_from_errno("cannot keep a temporary file in memory");
	*path = must_printf("/proc/%d/fd/%d", getpid(), take_fd(&fd));
	return NULL;
}

int cache_lock(const char *kind, const struct cache_key *key)
{
	AUTO_FREE char *path = entry_path(kind, key, ".lock");
	AUTO_CLOSE int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;

	if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) != 0)
		return -1;
	return take_fd(&fd);
}
