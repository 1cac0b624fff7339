// SPDX-License-Identifier: GPL-2.0-or-later
/* libFuzzer's entry points. SPILE_FUZZ_TARGET chooses the target, whose seeds go to ./corpus. */
#include <stdlib.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "testsuite/fuzz/targets.h"

static const struct fuzz_target *target;

static void save_seed(const void *bytes, size_t size)
{
	static unsigned int count;
	AUTO_FREE char *path = must_printf("corpus/seed-%u", count++);

	error_report(file_replace(path, bytes, size));
}

int LLVMFuzzerInitialize(int *count UNUSED, char ***arguments UNUSED)
{
	const struct fuzz_target *const targets[] = { FUZZ_TARGETS };
	const char *name = getenv("SPILE_FUZZ_TARGET");

	for (size_t i = 0; name && i < COUNT_OF(targets); i++)
		if (strcmp(targets[i]->name, name) == 0)
			target = targets[i];
	if (!target)
		exit(error_report(error_new("SPILE_FUZZ_TARGET names no target")));
	target->give_seeds(save_seed);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	target->run(bytes, size);
	return 0;
}
