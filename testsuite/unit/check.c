// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a file's unit tests, or those named as arguments, and prints a line for each. */
#include "testsuite/unit/check.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REPORTS_PER_TEST 20

static struct test *first_test, **last_link = &first_test;
static atomic_ulong checks, failures;
static const char *skip_reason;

void check_register(struct test *test)
{
	*last_link = test;
	last_link = &test->next;
}

void check_count(void)
{
	checks++;
}

void check_report(const char *file, int line, const char *condition)
{
	checks++;
	if (failures++ < REPORTS_PER_TEST)
		printf("%s:%d: failed: %s\n", file, line, condition);
}

bool check_equal(const char *file, int line, const char *what, long long actual, long long expected)
{
	if (actual == expected)
		return check_passed();
	if (failures < REPORTS_PER_TEST)
		printf("got %lld (%#llx), expected %lld (%#llx)\n", actual, actual, expected,
		       expected);
	return check_failed(file, line, what);
}

bool check_text(const char *file, int line, const char *what, const char *actual,
		const char *expected)
{
	if (actual && expected ? strcmp(actual, expected) == 0 : actual == expected)
		return check_passed();
	if (failures < REPORTS_PER_TEST)
		printf("got \"%s\", expected \"%s\"\n", actual ? actual : "(null)",
		       expected ? expected : "(null)");
	return check_failed(file, line, what);
}

void check_skip(const char *reason)
{
	skip_reason = reason;
}

const char *check_sample(const char *name)
{
	static char path[PATH_MAX];
	const char *folder = getenv("SAMPLES");

	snprintf(path, sizeof(path), "%s/%s", folder ? folder : "testsuite/programs", name);
	return path;
}

static bool run_test(const struct test *test)
{
	checks = 0;
	failures = 0;
	skip_reason = NULL;
	test->run();
	if (skip_reason && failures == 0) {
		printf("SKIP: %s (%s)\n", test->name, skip_reason);
		return true;
	}
	if (checks == 0)
		check_report(__FILE__, __LINE__, "the test checked nothing");
	printf("%s: %s\n", failures == 0 ? "PASS" : "FAIL", test->name);
	return failures == 0;
}

static bool is_chosen(const struct test *test, char **names)
{
	for (char **name = names; *name; name++)
		if (strcmp(*name, test->name) == 0)
			return true;
	return !names[0];
}

int main(int count, char **arguments)
{
	bool all_passed = true;

	setvbuf(stdout, NULL, _IOLBF, 0);
	for (const struct test *test = first_test; test && count > 0; test = test->next)
		if (is_chosen(test, arguments + 1) && !run_test(test))
			all_passed = false;
	return all_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
