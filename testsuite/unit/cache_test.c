// SPDX-License-Identifier: GPL-2.0-or-later
/* The cache chooses its folder once per process, so each scenario runs in a child. */
#include "lib/util/cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/process.h"
#include "testsuite/unit/check.h"

#define MEGABYTE (1 << 20)

static char home[] = "/tmp/spile-cache-test-XXXXXX";

static bool in_new_cache(bool (*scenario)(void))
{
	int status = -1;

	memset(home + sizeof(home) - sizeof("XXXXXX"), 'X', strlen("XXXXXX"));
	if (!mkdtemp(home))
		return false;

	pid_t child = fork();

	if (child == 0) {
		setenv("XDG_CACHE_HOME", home, 1);
		_exit(scenario() ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	waitpid(child, &status, 0);

	const char *const remove[] = { "rm", "-rf", home, NULL };

	return !error_report(process_run(&(struct command){ .arguments = remove }, NULL)) &&
	       status == 0;
}

static struct cache_key key_of(const char *text)
{
	struct cache_key key = { 0 };

	cache_key_add_text(&key, text);
	return key;
}

TEST(keys_respect_boundaries)
{
	struct cache_key left = key_of("ab"), right = key_of("a");

	cache_key_add_text(&left, "c");
	cache_key_add_text(&right, "bc");
	CHECK(left.low != right.low);
}

static bool round_trip(void)
{
	struct cache_key key = key_of("key");
	AUTO_BUFFER struct buffer contents = { 0 };

	buffer_puts(&contents, "old ");
	return CHECK(!cache_load("kind", &key, &contents)) &&
	       CHECK(cache_store("kind", &key, "new", 3)) &&
	       CHECK(!cache_load("other", &key, &contents)) &&
	       CHECK(cache_load("kind", &key, &contents)) &&
	       CHECK_TEXT(buffer_text(&contents), "old new");
}

TEST(stored_entry_is_appended)
{
	CHECK(in_new_cache(round_trip));
}

static bool damage(void)
{
	struct cache_key key = key_of("key");
	AUTO_BUFFER struct buffer contents = { 0 };
	AUTO_FREE char *path = NULL;

	if (!CHECK(!cache_store_file("kind", &key, "contents", 8, &path)))
		return false;

	AUTO_CLOSE int fd = open(path, O_WRONLY);

	return CHECK(write_all(fd, "C", 1)) && CHECK(!cache_load("kind", &key, &contents)) &&
	       CHECK_EQUAL(contents.length, 0) && CHECK(!cache_find_file("kind", &key));
}

TEST(damaged_entry_is_a_miss)
{
	CHECK(in_new_cache(damage));
}

static bool open_to_others(void)
{
	struct cache_key key = key_of("key");
	AUTO_BUFFER struct buffer contents = { 0 };
	AUTO_FREE char *path = NULL;

	return CHECK(chmod(home, 0777) == 0) && CHECK(!cache_folder()) &&
	       CHECK(!cache_store_file("kind", &key, "text", 4, &path)) &&
	       CHECK(!file_read(path, &contents)) && CHECK_TEXT(buffer_text(&contents), "text") &&
	       CHECK(!cache_find_file("kind", &key));
}

TEST(folder_that_others_can_write_is_not_used)
{
	CHECK(in_new_cache(open_to_others));
}

static bool store_aged(const char *name, time_t used)
{
	static const char zeros[MEGABYTE / 3];
	const struct timespec times[] = { { .tv_sec = used }, { .tv_nsec = UTIME_OMIT } };
	struct cache_key key = key_of(name);
	AUTO_FREE char *path = NULL;

	return CHECK(!cache_store_file("kind", &key, zeros, sizeof(zeros), &path)) &&
	       CHECK(utimensat(AT_FDCWD, path, times, 0) == 0);
}

static bool is_kept(const char *name)
{
	struct cache_key key = key_of(name);
	AUTO_FREE char *path = cache_find_file("kind", &key);

	return path;
}

static bool overflow(void)
{
	AUTO_FREE char *stamp = must_printf("%s/.trimmed", cache_folder());

	setenv("SPILE_CACHE_MB", "1", 1);
	return store_aged("older", 2000) && store_aged("oldest", 1000) &&
	       CHECK(remove(stamp) == 0) && store_aged("new", 3000) && CHECK(!is_kept("oldest")) &&
	       CHECK(is_kept("older")) && CHECK(is_kept("new"));
}

TEST(least_recently_used_entry_is_evicted)
{
	CHECK(in_new_cache(overflow));
}
