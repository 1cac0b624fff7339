// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/driver/saved_profiles.h"

#include <string.h>

#include "lib/profile/profile.h"

static struct error *open_files(const struct options *options, struct profile_files *files)
{
	if (options->profile.interval)
		return error_advise(error_new("--profile-every is for a script that runs"),
				    "leave it out");
	return profile_files_open(files, &options->profile);
}

struct error *merge_profiles(const struct options *options)
{
	struct profile_files files = { 0 };
	struct profile *merged = NULL;

	if (!options->makes_profile || !options->script_arguments.count)
		return error_advise(error_new("--merge-profiles needs saved profiles and a format"),
				    "write --merge-profiles --flamegraph=all.svg FILE...");

	struct error *error = open_files(options, &files);

	for (size_t i = 0; i < options->script_arguments.count && !error; i++)
		error = profile_load(&merged, options->script_arguments.items[i], NULL);
	if (!error)
		error = profile_files_write(&files, merged);
	profile_files_close(&files);
	profile_free(merged);
	return error;
}

static struct error *check_comparison(const struct options *options)
{
	const char *const *paths = options->profile.paths;

	if (!options->makes_profile || options->script_arguments.count != 2 ||
	    options->merges_profiles)
		return error_advise(
			error_new("--diff-profiles needs two saved profiles and a format"),
			"write --diff-profiles --flamegraph=change.svg BEFORE AFTER");
	if (paths[PROFILE_PPROF] || paths[PROFILE_SAVED])
		return error_advise(
			error_new("--diff-profiles writes only --flamegraph and --folded"),
			"for pprof, convert each with --merge-profiles and use pprof's -diff_base");
	return NULL;
}

struct error *compare_profiles(const struct options *options)
{
	const char *const *paths = options->script_arguments.items;
	struct profile *before = NULL, *after = NULL, *difference = NULL;
	struct profile_files files = { 0 };
	struct error *error = check_comparison(options) ?: open_files(options, &files);

	if (!error)
		error = profile_load(&before, paths[0], NULL)
				?: profile_load(&after, paths[1], NULL);
	if (!error) {
		if (strcmp(before->name, after->name) != 0)
			error_warn(error_new("'%s' is a profile of another array than '%s'",
					     paths[1], before->name));
		difference = profile_difference(before, after, options->normalizes_profiles);
		error = profile_files_write(&files, difference);
	}
	profile_files_close(&files);
	profile_free(before);
	profile_free(after);
	profile_free(difference);
	return error;
}
