// SPDX-License-Identifier: GPL-2.0-or-later
/* Opening objects, and finding their debug files, their libraries and their cached tables. */
#include <arpa/inet.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "lib/object/libraries.h"
#include "lib/util/arena.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/stacks/parsers.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

static void expect_error(const char *name, const char *part)
{
	struct object *object;
	struct error *error = object_open(scratch_path(name), &object);

	if (CHECK(error) && !CHECK(strstr(error->message, part) && error->remedy))
		printf("# %s\n", error->message);
	error_free(error);
}

TEST(bad_files_are_explained)
{
	scratch_run(": >empty; echo '#!/bin/sh' >script; mkdir folder; mkfifo pipe; "
		    "head -c 100 \"$SAMPLES/libnamed.so\" >truncated");
	expect_error("missing", "No such file");
	expect_error("empty", "not an ELF file");
	expect_error("script", "but a script");
	expect_error("folder", "but a directory");
	expect_error("pipe", "but a special file");
	expect_error("truncated", "not a usable ELF file");
}

TEST(build_id_and_its_place)
{
	AUTO_OBJECT struct object *object = must_open(check_sample("libnamed-based.so"));
	const struct build_id *id = object_build_id(object);
	const char *image = elf_rawfile(object_elf(object), NULL);

	CHECK_TEXT(id->text, scratch_run("readelf -n \"$SAMPLES/libnamed-based.so\" | "
					 "awk '/Build ID/ { printf \"%%s\", $3 }'"));
	CHECK(id->size && !memcmp(image + id->offset, id->bytes, id->size));
}

static const char *confined_name_at(const char *path, uint64_t offset)
{
	struct parsers parsers = { .timeout = PARSER_TIMEOUT };
	AUTO_CLOSE int fd = open(path, O_RDONLY);
	struct untrusted_file file = { .fd = fd, .name = (char *)path };
	AUTO_BUFFER struct buffer bytes = { 0 };

	error_report(parsers_read(&parsers, &file, PARSE_SYMBOLS, &bytes));
	parsers_stop(&parsers);
	if (!bytes.length)
		return "(no table)";

	const struct sp_symbol_table *table = (const void *)bytes.bytes;
	const struct sp_symbol *symbol = sp_symbol_table_find(table, offset);

	return symbol ? arena_strdup(sp_symbol_name(table, symbol)) : "";
}

/* The name that "stripped" gives to its sample's static function, in staprun and in stap alike. */
static const char *static_name(const char *sample)
{
	uint64_t offset = offset_by_nm(check_sample(sample), "hidden_leaf");
	const char *name = confined_name_at(scratch_path("stripped"), offset);

	CHECK_TEXT(name_at(scratch_path("stripped"), offset), name);
	return name;
}

static void check_debug_link(const char *sample)
{
	scratch_run("objcopy --only-keep-debug \"$SAMPLES/%s\" linked.debug; "
		    "objcopy -S --add-gnu-debuglink=linked.debug \"$SAMPLES/%s\" stripped; "
		    "mv linked.debug away; "
		    "objcopy --only-keep-debug \"$SAMPLES/libnamed-other.so\" linked.debug",
		    sample, sample);
	CHECK_TEXT(static_name(sample), "");

	AUTO_OBJECT struct object *object = must_open(scratch_path("stripped"));
	Dwarf_Addr bias;

	CHECK(!object_dwarf(object, &bias));
	CHECK_TEXT(object_rejected_debug_file(object), scratch_path("linked.debug"));
	scratch_run("mkdir .debug; mv away .debug/linked.debug");
	CHECK_TEXT(static_name(sample), "hidden_leaf");
	scratch_run("rm -r .debug");
	CHECK_TEXT(static_name(sample), "");
}

TEST(debug_links_are_matched_by_build_id)
{
	check_debug_link("libnamed.so");
}

TEST(debug_links_are_matched_by_checksum)
{
	check_debug_link("libnamed-no-id.so");
}

TEST(debug_files_by_build_id)
{
	const char *sample = "libnamed-based.so";
	AUTO_OBJECT struct object *object = must_open(check_sample(sample));
	const char *id = object_build_id(object)->text;
	int input_flags = fcntl(STDIN_FILENO, F_GETFD);

	CHECK_TEXT(name_at(check_sample(sample), offset_by_nm(check_sample(sample), "hidden_leaf")),
		   "hidden_leaf");
	scratch_run("strip -o stripped \"$SAMPLES/%s\"", sample);
	CHECK_TEXT(static_name(sample), "");
	scratch_run("mkdir -p debug/.build-id/%.2s; "
		    "objcopy --only-keep-debug \"$SAMPLES/%s\" debug/.build-id/%.2s/%s.debug",
		    id, sample, id, id + 2);
	CHECK_TEXT(static_name(sample), "hidden_leaf");
	CHECK_EQUAL(fcntl(STDIN_FILENO, F_GETFD), input_flags);
}

TEST(damaged_cache_entries_are_rebuilt)
{
	scratch_run("find cache -type f -size +0 | grep symbols | "
		    "xargs sed -i s/hidden_leaf/forged_leaf/; grep -rq forged_leaf cache");
	CHECK_TEXT(static_name("libnamed-based.so"), "hidden_leaf");
}

TEST(mini_debug_info)
{
	scratch_run(
		"objcopy --only-keep-debug \"$SAMPLES/libnamed.so\" mini; "
		"objcopy -S -K hidden_leaf mini; xz mini; "
		"objcopy -S --add-section .gnu_debugdata=mini.xz \"$SAMPLES/libnamed.so\" stripped");
	CHECK_TEXT(static_name("libnamed.so"), "hidden_leaf");
	CHECK_TEXT(name_at(scratch_path("stripped"),
			   offset_by_nm(check_sample("libnamed.so"), "named_entry")),
		   "named_entry");
}

/* Listens on loopback, and points the debuginfod client at that and at an empty cache. */
static int become_server(void)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);

	CHECK(!bind(listener, (struct sockaddr *)&address, size) && !listen(listener, 8) &&
	      !getsockname(listener, (struct sockaddr *)&address, &size));
	setenv("DEBUGINFOD_URLS", arena_printf("http://127.0.0.1:%d", ntohs(address.sin_port)),
	       true);
	setenv("DEBUGINFOD_CACHE_PATH", scratch_path(arena_printf("client-%d", address.sin_port)),
	       true);
	setenv("no_proxy", "127.0.0.1", true);
	unsetenv("DEBUGINFOD_TIMEOUT");
	return listener;
}

static const char *name_from_server(const char *served_sample)
{
	AUTO_CLOSE int listener = become_server();
	AUTO_BUFFER struct buffer file = { 0 };
	char request[4096];

	CHECK(!error_report(file_read(check_sample(served_sample), &file)));

	pid_t server = fork();

	if (!server) {
		int client = accept(listener, NULL, NULL);

		if (read(client, request, sizeof(request)) > 0)
			dprintf(client, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n",
				file.length);
		_exit(!write_all(client, file.bytes, file.length));
	}

	const char *name = static_name("libnamed.so");

	kill(server, SIGKILL);
	waitpid(server, NULL, 0);
	return name;
}

TEST(debuginfod)
{
	if (!dlopen("libdebuginfod.so.1", RTLD_LAZY)) {
		check_skip("the debuginfod client library is not installed");
		return;
	}
	scratch_run("strip -o stripped \"$SAMPLES/libnamed.so\"");
	CHECK_TEXT(name_from_server("libnamed-other.so"), "");
	CHECK_TEXT(name_from_server("libnamed.so"), "hidden_leaf");

	/* One server never answers, and the next is gone. */
	AUTO_CLOSE int silent = become_server();

	CHECK_TEXT(static_name("libnamed.so"), "");
	close(become_server());
	CHECK_TEXT(static_name("libnamed.so"), "");
	unsetenv("DEBUGINFOD_URLS");
}

static int compare_texts(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void check_like_ldd(const char *path)
{
	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_BUFFER struct buffer ours = { 0 };
	struct library *libraries = object_libraries(object);
	const char *paths[32];
	size_t count = 0;

	for (struct library *next = libraries; next && count < COUNT_OF(paths); next = next->next)
		paths[count++] = next->path ? next->path : "(not found)";
	qsort(paths, count, sizeof(*paths), compare_texts);
	for (size_t i = 0; i < count; i++)
		buffer_printf(&ours, "%s\n", paths[i]);
	CHECK_TEXT(buffer_text(&ours),
		   scratch_run("ldd '%s' | sed -n 's|^[^/]*\\(/.*\\) (0x.*|\\1|p' | "
			       "xargs -d '\\n' realpath | LC_ALL=C sort",
			       object_name(object)));
	libraries_free(libraries);
}

TEST(libraries_are_found_as_by_ld_so)
{
	check_like_ldd(check_sample("stepped_cxx"));
	check_like_ldd(check_sample("bare"));
	if (!access(check_sample("stepped-32"), F_OK))
		check_like_ldd(check_sample("stepped-32"));
	scratch_run("mkdir 'my libraries'; cp \"$SAMPLES/libbare.so\" 'my libraries'");
	setenv("LD_LIBRARY_PATH", scratch_path("my libraries"), true);
	check_like_ldd(check_sample("bare"));
	unsetenv("LD_LIBRARY_PATH");
}

TEST(a_missing_library_is_listed_without_a_path)
{
	scratch_run("cp \"$SAMPLES/bare\" moved");

	AUTO_OBJECT struct object *object = must_open(scratch_path("moved"));
	struct library *libraries = object_libraries(object), *second = libraries->next;

	CHECK_TEXT(second->name, "libbare.so");
	CHECK(!second->path);
	libraries_free(libraries);
}
