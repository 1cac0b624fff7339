// SPDX-License-Identifier: GPL-2.0-or-later
#include <glob.h>
#include <stdlib.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "testsuite/fuzz/targets.h"

void give_files(const char *variable, const char *pattern,
		void (*take)(const void *bytes, size_t size))
{
	AUTO_FREE char *whole = must_printf("%s/%s", getenv(variable), pattern);
	glob_t found;

	if (glob(whole, GLOB_BRACE, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		AUTO_BUFFER struct buffer contents = { 0 };

		if (!error_report(file_read(found.gl_pathv[i], &contents)))
			take(buffer_text(&contents), contents.length);
	}
	globfree(&found);
}

void give_programs(void (*take)(const void *bytes, size_t size))
{
	give_files("SAMPLES", "{app,frames-32,frames-clang-lld,stepped,lib*.so}", take);
}
