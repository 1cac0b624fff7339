// SPDX-License-Identifier: GPL-2.0-or-later
/* The confined process that parses files for staprun: its results, its walls and its failures. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "lib/object/tables.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/stacks/confine.h"
#include "loader/stacks/parsers.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

static struct untrusted_file open_file(const char *path)
{
	static uint64_t serial;
	int fd = open(path, O_RDONLY);

	return (struct untrusted_file){ .fd = fd,
					.name = (char *)path,
					.owner = 1000,
					.size = lseek(fd, 0, SEEK_END),
					.serial = ++serial };
}

static bool fails_with(struct error *error, const char *part)
{
	if (error && strstr(error->message, part)) {
		error_free(error);
		return true;
	}
	error_report(error);
	return false;
}

static pid_t only_child(void)
{
	AUTO_FREE char *path = must_printf("/proc/self/task/%d/children", getpid());
	AUTO_BUFFER struct buffer list = { 0 };

	error_free(file_read(path, &list));
	return (pid_t)strtol(buffer_text(&list), NULL, 10);
}

/* 0, or the number of the first wall that is missing. */
static int try_walls(const char *writable, int kept, int other)
{
	const bool walls[] = {
		!confine_process(kept),
		fcntl(kept, F_GETFD) >= 0 && fcntl(other, F_GETFD) < 0,
		open("/dev/null", O_RDONLY) >= 0,
		open(writable, O_WRONLY) < 0 && errno == EPERM,
		unlink(writable) < 0 && errno == EPERM,
		socket(AF_UNIX, SOCK_STREAM, 0) < 0 && errno == EPERM,
		kill(0, 0) < 0 && errno == EPERM,
		execl("/bin/false", "false", NULL) < 0 && errno == EPERM,
		mmap(NULL, 1ULL << 42, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
		     0) == MAP_FAILED,
	};

	for (size_t i = 0; i < COUNT_OF(walls); i++)
		if (!walls[i])
			return (int)i + 1;
	return 0;
}

TEST(walls)
{
	const char *path = scratch_path("writable");
	AUTO_CLOSE int kept = open(path, O_RDONLY | O_CREAT, 0666), other = dup(kept);
	int status = -1;

	if (fork() == 0)
		_exit(try_walls(path, kept, other));
	wait(&status);
	CHECK_EQUAL(status >> 8, 0);
	CHECK(WIFEXITED(status));
}

TEST(same_tables_as_in_process)
{
	struct parsers parsers = { .timeout = PARSER_TIMEOUT };
	struct untrusted_file file = open_file("/lib/x86_64-linux-gnu/libc.so.6");
	AUTO_OBJECT struct object *object = must_open(file.name);
	AUTO_FREE struct sp_unwind_table *unwind = NULL;
	AUTO_FREE struct sp_symbol_table *symbols = NULL;

	error_report(compile_unwind_table(object, &unwind));
	error_report(compile_symbol_table(object, false, &symbols));
	/* The second round is served by the cache. */
	for (int round = 0; round < 2; round++) {
		AUTO_BUFFER struct buffer rules = { 0 }, names = { 0 };

		error_report(parsers_read(&parsers, &file, PARSE_UNWIND, &rules));
		error_report(parsers_read(&parsers, &file, PARSE_SYMBOLS, &names));
		CHECK(rules.length == unwind->size && !memcmp(rules.bytes, unwind, rules.length));
		CHECK(names.length == symbols->size && !memcmp(names.bytes, symbols, names.length));
	}
	parsers_stop(&parsers);
	close(file.fd);
}

TEST(failures_cost_one_file)
{
	struct parsers parsers = { .timeout = PARSER_TIMEOUT };
	struct untrusted_file good = open_file(check_sample("app")), bad = open_file("/etc/passwd");
	AUTO_BUFFER struct buffer result = { 0 };

	CHECK(fails_with(parsers_read(&parsers, &bad, PARSE_UNWIND, &result), "not an ELF file"));
	if (!CHECK(only_child() > 0))
		return;
	kill(only_child(), SIGKILL);
	CHECK(!error_report(parsers_read(&parsers, &good, PARSE_UNWIND, &result)));
	buffer_free(&result);

	parsers.timeout = 0.05;
	kill(only_child(), SIGSTOP);
	CHECK(fails_with(parsers_read(&parsers, &good, PARSE_UNWIND, &result), "took more than"));
	CHECK_EQUAL(only_child(), 0);

	/* An owner whose files keep stalling is left alone, and no other. */
	parsers.timeout = -1;
	for (int i = 0; i < 2; i++)
		CHECK(fails_with(parsers_read(&parsers, &good, PARSE_UNWIND, &result),
				 "took more"));
	parsers.timeout = PARSER_TIMEOUT;
	CHECK(fails_with(parsers_read(&parsers, &good, PARSE_UNWIND, &result), "was not read"));
	good.owner++;
	CHECK(!error_report(parsers_read(&parsers, &good, PARSE_UNWIND, &result)));
	parsers_stop(&parsers);
	close(good.fd);
	close(bad.fd);
}

TEST(debug_files_are_plain_elf_files)
{
	const char *fifo = scratch_path("fifo");
	AUTO_CLOSE int program = debug_file_open(check_sample("app"));

	CHECK(program >= 0);
	CHECK(!mkfifo(fifo, 0600));
	CHECK_EQUAL(debug_file_open(fifo), -1);
	CHECK_EQUAL(debug_file_open("/dev/zero"), -1);
	CHECK_EQUAL(debug_file_open("/etc/passwd"), -1);
}
