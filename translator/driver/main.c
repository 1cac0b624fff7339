// SPDX-License-Identifier: GPL-2.0-or-later
/* stap: translates a script, builds it into a kernel module and runs it. */
#include <locale.h>
#include <stdlib.h>

#include "lib/util/process.h"
#include "translator/driver/doctor.h"
#include "translator/driver/passes.h"
#include "translator/driver/remote_passes.h"
#include "translator/driver/saved_profiles.h"

static int run(int count, char **arguments)
{
	static struct session session;

	/* Only for the width of characters in quoted lines; nothing else follows the locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	switch (options_parse(&session.options, count, arguments)) {
	case OPTIONS_PROCEED:
		if (session.options.compares_profiles)
			return error_report(compare_profiles(&session.options));
		if (session.options.merges_profiles)
			return error_report(merge_profiles(&session.options));
		if (session.options.wants_doctor)
			return doctor_examine(&session);
		if (session.options.remotes.count)
			return run_passes_for_remotes(&session);
		return run_passes(&session);
	case OPTIONS_DONE:
		return EXIT_SUCCESS;
	default:
		return EXIT_FAILURE;
	}
}

int main(int count, char **arguments)
{
	process_fill_standard_descriptors();
	return process_exit_status(run(count, arguments));
}
