// SPDX-License-Identifier: GPL-2.0-or-later
/* Each fuzz target runs its seeds, and every input in fuzz/inputs/TARGET that once made it fail. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/memory.h"
#include "testsuite/fuzz/targets.h"
#include "testsuite/unit/check.h"

#define PATIENCE_SECONDS 120

static const struct fuzz_target *target;
static int inputs;

/* In a process of its own, because targets print, and some catch signals. */
static void survives(const void *bytes, size_t size)
{
	int status = -1;

	fflush(NULL);
	if (fork() == 0) {
		void *exact = memcpy(must_alloc(size), bytes, size);

		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		alarm(PATIENCE_SECONDS);
		target->run(exact, size);
		_exit(0);
	}
	wait(&status);
	CHECK_EQUAL(status, 0);
	inputs++;
}

TEST(every_target_survives_its_inputs)
{
	const struct fuzz_target *const targets[] = { FUZZ_TARGETS };

	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		AUTO_FREE char *pattern =
			must_printf("testsuite/fuzz/inputs/%s/*", targets[i]->name);

		target = targets[i];
		inputs = 0;
		target->give_seeds(survives);
		CHECK(inputs > 0);
		give_files("TOP", pattern, survives);
	}
}
