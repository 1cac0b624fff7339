/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that reads what any user can write. A target passes if it returns, and leaks nothing. */
#ifndef SPILE_TESTSUITE_FUZZ_TARGETS_H
#define SPILE_TESTSUITE_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

struct fuzz_target {
	const char *name;
	void (*run)(const uint8_t *bytes, size_t size);
	/* Hands over well-formed inputs to start from. */
	void (*give_seeds)(void (*take)(const void *bytes, size_t size));
};

extern const struct fuzz_target script_target, object_target, table_target, walk_target,
	records_target, interpreter_target;

#define FUZZ_TARGETS                                                                               \
	&script_target, &object_target, &table_target, &walk_target, &records_target,              \
		&interpreter_target

/*
 * Calls `take` with each file that matches a pattern below the folder in an environment variable.
 */
void give_files(const char *variable, const char *pattern,
		void (*take)(const void *bytes, size_t size));

/* The same with the small sample programs. */
void give_programs(void (*take)(const void *bytes, size_t size));

#endif
