/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where a return probe would break a program. It works by replacing the return address on the
 * stack, which goes wrong in code that reads that address or has none.
 */
#include <string.h>

#include "translator/probes/programs.h"

static const struct {
	const char *pattern, *reason;
} unsafe_functions[] = {
	{ "_start", "is not called, so it has no return address" },
	{ "_dl_start_user", "is not called, so it has no return address" },
	{ "_dl_runtime_*", "is not called, so it has no return address" },
	{ "__restore*", "is not called, so it has no return address" },
	{ "__start_context", "is not called, so it has no return address" },
	{ "*setjmp", "keeps its return address to return again" },
	{ "*swapcontext", "keeps its return address to return again" },
	{ "*getcontext", "keeps its return address to return again" },
	{ "*.get_pc_thunk.*", "reads its return address" },
	{ "_Unwind_*", "reads its return address" },
	{ "__cxa_*throw", "reads its return address" },
	{ "dl*sym", "reads its return address" },
	{ "_*_dl*sym", "reads its return address" },
	{ "*mcount", "reads its return address" },
	{ "__fentry__", "reads its return address" },
};

struct diagnostic *check_function_returns(const struct request *request, const char *function)
{
	for (size_t i = 0; i < COUNT_OF(unsafe_functions); i++)
		if (wildcard_matches(unsafe_functions[i].pattern, function))
			return diagnostic_hint(
				request_problem(
					request, "return", "unsafe-return",
					"a return probe on '%s' would break the program: it %s",
					function, unsafe_functions[i].reason),
				"probe the statement after the call instead");
	return NULL;
}

static bool imports(const struct object *object, const char *symbol)
{
	Elf_Scn *section = elf_section_named(object_elf(object), ".dynstr", NULL);
	const Elf_Data *names = section ? elf_getdata(section, NULL) : NULL;

	return names && names->d_buf &&
	       memmem(names->d_buf, names->d_size, symbol, strlen(symbol) + 1);
}

static bool is_go(const struct object *object)
{
	static const char *const sections[] = { ".go.buildinfo", ".note.go.buildid", ".gopclntab" };

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		if (elf_section_named(object_elf(object), sections[i], NULL))
			return true;
	return false;
}

struct diagnostic *check_returns(const struct probed_file *program)
{
	const struct request *request = &program->request;

	if (is_go(program->object))
		return diagnostic_hint(
			request_problem(
				request, "return", "go-return",
				"a return probe would crash %s: Go moves its stacks, and "
				"stops when it finds a return address that it did not write",
				program->info->name),
			"probe the function's return statements with .statement(\"NAME@FILE:LINE\")");
	if (imports(program->object, "__cxa_throw") && !request->session->options.listing)
		diagnostic_report(diagnostic_hint(
			diagnostic_new(
				WARNING, "return-and-exceptions", request->point.span,
				"%s throws exceptions, and one that passes through a function "
				"with a return probe ends the program",
				program->info->name),
			"use .return only on functions that no exception leaves"));
	return NULL;
}
