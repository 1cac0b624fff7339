// SPDX-License-Identifier: GPL-2.0-or-later
/* The compilers of the tables of an object, whose results must pass the module's checks. */
#include <stdlib.h>

#include "lib/object/interpreters/interpreters.h"
#include "lib/object/source_lines.h"
#include "lib/object/tables.h"
#include "lib/util/cleanup.h"
#include "testsuite/fuzz/targets.h"

static void run(const uint8_t *bytes, size_t size)
{
	AUTO_OBJECT struct object *object = NULL;
	AUTO_FREE struct sp_unwind_table *rules = NULL;
	AUTO_FREE struct sp_symbol_table *symbols = NULL;
	AUTO_BUFFER struct buffer interpreter = { 0 };
	struct source_line lines[4];

	error_free(object_open_memory(bytes, size, "fuzzed", &object));
	if (!object)
		return;
	error_free(compile_unwind_table(object, &rules));
	error_free(compile_symbol_table(object, true, &symbols));
	if ((rules && sp_unwind_table_check(rules, rules->size)) ||
	    (symbols && sp_symbol_table_check(symbols, symbols->size)))
		abort();
	if (object_interpreter_table(object, &interpreter) &&
	    sp_interpreter_table_check(interpreter.bytes, interpreter.length))
		abort();
	if (symbols && symbols->count)
		object_source_lines(object, symbols->symbols[symbols->count - 1].start, lines,
				    COUNT_OF(lines));
}

const struct fuzz_target object_target = { "object", run, give_programs };
