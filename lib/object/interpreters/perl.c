// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises Perl, and knows the layouts of its 64-bit releases. */
#include "formats/interpreters/perl.h"

#include "lib/object/interpreters/recognizer.h"
#include "lib/util/vector.h"

#define LOOP "Perl_runops_standard"

#define LAYOUT(cop, size, cv) .current_cop = (cop), .context_size = (size), .context_cv = (cv)

/* Stable releases have even numbers. */
static const struct version {
	unsigned first, last;
	struct sp_perl_layout layout;
} versions[] = {
	{ 26, 30, { LAYOUT(224, 96, 64) } },
	{ 32, 32, { LAYOUT(224, 104, 72) } },
	{ 34, 34, { LAYOUT(208, 104, 72), .try_flag = 0x80 } },
	{ 36, 44, { LAYOUT(208, 104, 72), .try_flag = 0x80, .hash_aux = 32 } },
};

static bool find_entries(const struct object *object, struct sp_perl_layout *layout)
{
	static const char *const names[SP_PERL_ENTRIES] = { "Perl_call_sv", "Perl_eval_sv",
							    "Perl_amagic_call" };
	GElf_Sym symbol;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (!find_symbol(object, names[i], &symbol))
			return false;
		layout->entries[i].start = symbol.st_value;
		layout->entries[i].size = symbol.st_size;
	}
	return true;
}

/* With threads they are fields of an interpreter, which the walker finds for itself. */
static bool find_variables(const struct object *object, struct sp_perl_layout *layout)
{
	return find_symbol(object, "PL_thr_key", NULL) ||
	       (find_variable(object, "PL_op", &layout->op) &&
		find_variable(object, "PL_curcop", &layout->cop) &&
		find_variable(object, "PL_curstackinfo", &layout->stack_info));
}

static bool recognize(struct recognition *found)
{
	const unsigned revision = initial_value(found->object, "PL_revision", 0, 1);
	const unsigned number = initial_value(found->object, "PL_version", 0, 1);
	struct sp_perl_layout *layout = found->layout;
	const struct version *version = NULL;
	GElf_Sym loop;

	set_release(found, "%u.%u.%u", revision, number,
		    (unsigned)initial_value(found->object, "PL_subversion", 0, 1));
	for (size_t i = 0; i < COUNT_OF(versions); i++)
		if (number >= versions[i].first && number <= versions[i].last)
			version = &versions[i];
	if (!version || revision != 5 || number % 2)
		return refuse(found, UNKNOWN_VERSION);
	*layout = version->layout;
	/* A build with DEBUGGING has more fields. */
	if (!find_symbol(found->object, LOOP, &loop) || !find_entries(found->object, layout) ||
	    !find_variables(found->object, layout) ||
	    find_symbol(found->object, "Perl_pad_sv", NULL))
		return refuse(found, UNKNOWN_LAYOUT);
	add_loop(found, loop.st_value, loop.st_size);
	return true;
}

const struct recognizer perl_recognizer = {
	.markers = { LOOP },
	.layout_size = sizeof(struct sp_perl_layout),
	.recognize = recognize,
};
