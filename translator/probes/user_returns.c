// SPDX-License-Identifier: GPL-2.0-or-later
/* Prepares the probes that must tell a call from a jump, or follow a call to its return. */
#include <string.h>

#include "formats/breakpoints.h"
#include "translator/probes/function_exits.h"
#include "translator/probes/programs.h"

/* Control comes to these by a jump, and there is no return address. */
static const char *const never_called[] = {
	"_start", "_dl_start_user", "_dl_runtime_*", "__restore*", "__start_context",
};

/* Hand-written code may put data after a call of one of these. */
static const char *const never_returning[] = {
	"abort",
	"exit",
	"_[eE]xit",
	"quick_exit",
	"pthread_exit",
	"err",
	"errx",
	"verr",
	"verrx",
	"longjmp",
	"_longjmp",
	"siglongjmp",
	"__longjmp_chk",
	"__assert_fail",
	"__stack_chk_fail",
	"__libc_start_main",
	"__cxa_throw",
	"__cxa_rethrow",
	"_Unwind_Resume",
};

struct diagnostic *check_function_returns(const struct request *request, const char *function)
{
	if (!matches_any(function, never_called, COUNT_OF(never_called)))
		return NULL;
	return diagnostic_hint(request_problem(request, "return", "unsafe-return",
					       "'%s' is not called, so it has no return to probe",
					       function),
			       "leave out .return");
}

/* A compiler never jumps into a prologue, but assembly code may have a label after its ENDBR. */
static bool starts_with_endbr_and_push(const struct code_map *map,
				       const struct code_place *function)
{
	const uint8_t rex_b = 0x41, push = 0x50, register_bits = 7;
	size_t size;
	const uint8_t *code = object_bytes_at(map->object, function->address, &size);

	if (map->machine != SP_UNWIND_X86_64 || !code || size < SP_ENDBR_SIZE + 2 ||
	    memcmp(code, "\xf3\x0f\x1e\xfa", SP_ENDBR_SIZE) != 0)
		return false;
	code += SP_ENDBR_SIZE;
	return (code[*code == rex_b] & ~register_bits) == push && is_compiled_function(function);
}

void follow_calls(const struct probed_file *program, const struct code_place *function,
		  bool to_returns, struct sp_uprobe_point *point)
{
	if (program->request.session->options.listing)
		return;

	const struct code_map *map = code_map_of(program->object, program->info);

	if (to_returns)
		find_exits(map, function, point);
	else
		find_loops_to_entry(map, function, point);
	point->may_skip_endbr = !to_returns && starts_with_endbr_and_push(map, function);
}

void follow_plt_calls(const char *function, struct sp_uprobe_point *point)
{
	point->has_other_exits = !matches_any(function, never_returning, COUNT_OF(never_returning));
	point->is_compiled = true;
}
