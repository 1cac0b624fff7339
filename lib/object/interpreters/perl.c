// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises Perl, and knows the layouts of its threaded 64-bit releases. */
#include "formats/interpreters/perl.h"

#include "lib/object/interpreters/recognizer.h"
#include "lib/util/vector.h"

#define LOOP "Perl_runops_standard"

static const struct version {
	unsigned number;
	struct sp_perl_layout layout;
} versions[] = {
	{ 26, { 224, 96, 64, 0, 0 } },	    { 30, { 224, 96, 64, 0, 0 } },
	{ 32, { 224, 104, 72, 0, 0 } },	    { 36, { 208, 104, 72, 32, 0x80 } },
	{ 40, { 208, 104, 72, 32, 0x80 } }, { 44, { 208, 104, 72, 32, 0x80 } },
};

static bool recognize(struct recognition *found)
{
	const unsigned revision = initial_value(found->object, "PL_revision", 0, 1);
	const unsigned number = initial_value(found->object, "PL_version", 0, 1);
	const struct version *version = NULL;
	GElf_Sym loop;

	set_release(found, "%u.%u.%u", revision, number,
		    (unsigned)initial_value(found->object, "PL_subversion", 0, 1));
	for (size_t i = 0; i < COUNT_OF(versions); i++)
		if (revision == 5 && versions[i].number == number)
			version = &versions[i];
	if (!version)
		return refuse(found, UNKNOWN_VERSION);
	if (!find_symbol(found->object, "PL_thr_key", NULL))
		return refuse(found, "it was built without threads");
	/* A build with DEBUGGING has more fields. */
	if (!find_symbol(found->object, LOOP, &loop) ||
	    find_symbol(found->object, "Perl_pad_sv", NULL))
		return refuse(found, UNKNOWN_LAYOUT);
	*(struct sp_perl_layout *)found->layout = version->layout;
	add_loop(found, loop.st_value, loop.st_size);
	return true;
}

const struct recognizer perl_recognizer = {
	.markers = { LOOP },
	.layout_size = sizeof(struct sp_perl_layout),
	.recognize = recognize,
};
