// SPDX-License-Identifier: GPL-2.0-or-later
/* The lexer, the preprocessor, the parser and the printer. */
#include <stdlib.h>

#include "lib/util/cleanup.h"
#include "testsuite/fuzz/targets.h"
#include "translator/kernel/kernel.h"
#include "translator/syntax/parse.h"
#include "translator/syntax/print.h"

static void run(const uint8_t *bytes, size_t size)
{
	struct kernel kernel = { .release = "6.1.0",
				 .architecture = architecture_of_host(),
				 .build_dir = "/",
				 .root = "" };
	struct session session = { .options.compatible = "5.0", .kernel = &kernel };
	struct source *source = source_new("<fuzz>", (const char *)bytes, size);
	AUTO_BUFFER struct buffer text = { 0 };

	source->is_trusted = size % 2;

	const struct script *script = parse_source(&session, source);

	if (script)
		print_script(&text, script);
	buffer_free(&kernel.config);
}

static void give_seeds(void (*take)(const void *bytes, size_t size))
{
	give_files("TOP", "testsuite/cases/{language,syntax,variables}/*.stp", take);
}

const struct fuzz_target script_target = { "script", run, give_seeds };
