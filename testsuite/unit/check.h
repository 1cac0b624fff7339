/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Checks for unit tests. A test file has no main(), only functions declared with TEST(name), which
 * run in the order written. A failed check is reported and its test goes on.
 */
#ifndef SPILE_TESTSUITE_CHECK_H
#define SPILE_TESTSUITE_CHECK_H

#include <stdbool.h>

struct test {
	const char *name;
	void (*run)(void);
	struct test *next;
};

#define TEST(name)                                                                                 \
	static void test_##name(void);                                                             \
	__attribute__((constructor)) static void register_##name(void)                             \
	{                                                                                          \
		static struct test test = { #name, test_##name, 0 };                               \
		check_register(&test);                                                             \
	}                                                                                          \
	static void test_##name(void)

/* Each yields whether it held, for "if (!CHECK(pointer)) return;". */
#define CHECK(condition)                                                                           \
	((condition) ? check_passed() : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_EQUAL(actual, expected)                                                              \
	check_equal(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(expected))
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, #actual, actual, expected)

/* Counts the running test as skipped. The caller then returns. */
void check_skip(const char *reason);

/* The path of a built sample program. It is valid until the next call. */
const char *check_sample(const char *name);

void check_register(struct test *test);
void check_count(void);
void check_report(const char *file, int line, const char *condition);
bool check_equal(const char *file, int line, const char *what, long long actual,
		 long long expected);
bool check_text(const char *file, int line, const char *what, const char *actual,
		const char *expected);

static inline bool check_passed(void)
{
	check_count();
	return true;
}

static inline bool check_failed(const char *file, int line, const char *condition)
{
	check_report(file, line, condition);
	return false;
}

#endif
