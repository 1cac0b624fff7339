// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/driver/merge_profiles.h"

#include "lib/profile/profile.h"

struct error *merge_profiles(const struct options *options)
{
	struct profile_files files = { 0 };
	struct profile *merged = NULL;

	if (!options->makes_profile || !options->script_arguments.count)
		return error_advise(error_new("--merge-profiles needs saved profiles and a format"),
				    "write --merge-profiles --flamegraph=all.svg FILE...");

	struct error *error = profile_files_open(&files, options->profile_paths);

	for (size_t i = 0; i < options->script_arguments.count && !error; i++)
		error = profile_load(&merged, options->script_arguments.items[i], NULL);
	if (!error)
		error = profile_files_write(&files, merged);
	profile_files_close(&files);
	profile_free(merged);
	return error;
}
