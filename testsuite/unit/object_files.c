// SPDX-License-Identifier: GPL-2.0-or-later
/* Files for the tests of lib/object. The texts that it returns live in the arena. */
#include "testsuite/unit/object_files.h"

#include <stdio.h>

#include "lib/util/arena.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "testsuite/unit/check.h"

static char folder[] = "/tmp/spile-objects-XXXXXX";

static void remove_folder(void)
{
	scratch_run("rm -rf '%s'", folder);
}

const char *scratch_path(const char *name)
{
	static bool exists;

	if (!exists) {
		AUTO_FREE char *samples = realpath(check_sample("."), NULL);

		if (!samples || !mkdtemp(folder))
			abort();
		exists = true;
		atexit(remove_folder);
		setenv("SAMPLES", samples, true);
		setenv("XDG_CACHE_HOME", arena_printf("%s/cache", folder), true);
		setenv("SYSTEMTAP_DEBUGINFO_PATH", arena_printf("+%s/debug", folder), true);
		unsetenv("DEBUGINFOD_URLS");
	}
	return arena_printf("%s/%s", folder, name);
}

const char *scratch_run(const char *format, ...)
{
	AUTO_BUFFER struct buffer command = { 0 }, output = { 0 };
	va_list arguments;

	buffer_printf(&command, "set -e; cd '%s'; ", scratch_path(""));
	va_start(arguments, format);
	buffer_vprintf(&command, format, arguments);
	va_end(arguments);

	/* NOLINTNEXTLINE(cert-env33-c): the commands are the tests' own. */
	FILE *pipe = popen(buffer_text(&command), "r");

	if (!CHECK(pipe && read_to_end(fileno(pipe), &output) && !pclose(pipe)))
		printf("# failed: %s\n", buffer_text(&command));
	return arena_strdup(buffer_text(&output));
}

struct object *must_open(const char *path)
{
	struct object *object;

	if (error_report(object_open(path, &object)))
		exit(1);
	return object;
}

uint64_t offset_by_nm(const char *path, const char *symbol)
{
	const char *file = arena_strdup(path);
	const char *line = scratch_run("nm '%s' | grep ' %s$'", file, symbol);
	AUTO_OBJECT struct object *object = must_open(file);
	uint64_t offset = 0;

	CHECK(object_address_to_offset(object, strtoull(line, NULL, 16), &offset));
	return offset;
}

const char *name_at(const char *path, uint64_t offset)
{
	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_FREE struct sp_symbol_table *table = NULL;

	if (error_report(object_symbol_table(object, true, &table)) ||
	    !CHECK(!sp_symbol_table_check(table, table->size)))
		return "(no table)";

	const struct sp_symbol *symbol = sp_symbol_table_find(table, offset);

	return symbol ? arena_strdup(sp_symbol_name(table, symbol)) : "";
}

uint64_t seeded_random(void)
{
	static uint64_t state = 0x5b11e;

	state ^= state << 13;
	state ^= state >> 7;
	state ^= state << 17;
	return state;
}
