// SPDX-License-Identifier: GPL-2.0-or-later
/* The regular expression compiler and matcher, against the C library's. */
#include <regex.h>

#include "runtime/core/writer.h"
#include "testsuite/unit/values.h"
#include "translator/regex/regex.h"

static const char *pick(const char *const *choices, size_t count)
{
	return choices[next_random() % count];
}

static void make_pattern(struct buffer *pattern, int depth)
{
	static const char *const atoms[] = { "a", "b", "c", ".", "[ab]", "[^a]", "[[:lower:]]" };
	static const char *const repeats[] = { "", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}" };

	for (int pieces = 1 + next_random() % 3; pieces--;) {
		if (depth && next_random() % 3 == 0) {
			buffer_putc(pattern, '(');
			make_pattern(pattern, depth - 1);
			buffer_putc(pattern, ')');
		} else {
			buffer_puts(pattern, pick(atoms, COUNT_OF(atoms)));
		}
		buffer_puts(pattern, pick(repeats, COUNT_OF(repeats)));
		if (pieces && next_random() % 3 == 0)
			buffer_putc(pattern, '|');
	}
}

static void compare(const char *pattern, const struct sp_regex *ours, const regex_t *theirs)
{
	struct sp_context *c = unit_begin(0);
	char subject[10] = { 0 };
	const char *expected = "no match", *actual = expected;
	regmatch_t match;

	for (int i = next_random() % sizeof(subject); i--;)
		subject[i] = "abcX"[next_random() % 4];
	if (!regexec(theirs, subject, 1, &match, 0))
		expected = arena_strndup(subject + match.rm_so, match.rm_eo - match.rm_so);
	if (sp_match_groups(c, ours, script_string(subject)))
		actual = c_string(sp_matched(c, 0));
	check_text(__FILE__, __LINE__, arena_printf("%s =~ %s", subject, pattern), actual,
		   expected);
}

TEST(random_patterns_match_what_the_c_library_does)
{
	for (int turn = 0; turn < 1000; turn++) {
		AUTO_BUFFER struct buffer pattern = { 0 };
		struct sp_regex ours;
		regex_t theirs;

		buffer_puts(&pattern, next_random() % 4 ? "" : "^");
		make_pattern(&pattern, 2);
		buffer_puts(&pattern, next_random() % 4 ? "" : "$");
		if (!CHECK(!error_report(regex_compile(pattern.bytes, &ours))) ||
		    !CHECK(!regcomp(&theirs, pattern.bytes, REG_EXTENDED)))
			return;
		for (int i = 0; i < 10; i++)
			compare(pattern.bytes, &ours, &theirs);
		regfree(&theirs);
	}
}

static void check_refused(const char *pattern, const char *message)
{
	struct sp_regex regex;
	struct error *error = regex_compile(pattern, &regex);

	if (CHECK(error))
		CHECK_TEXT(arena_strndup(error->message, strnlen(error->message, strlen(message))),
			   message);
	error_free(error);
}

TEST(faults_are_named_and_placed)
{
	char deep[1000] = { 0 };

	check_refused("a(b", "unclosed '(' at character 2");
	check_refused("ab)", "unmatched ')' at character 3");
	check_refused("[]", "unclosed '[' at character 1");
	check_refused("[z-a]", "backward range at character 2");
	check_refused("[[:word:]]", "unknown character class");
	check_refused("a|*", "nothing to repeat at character 3");
	check_refused("a{3,2}", "invalid repetition");
	check_refused("a{", "invalid repetition");
	check_refused("a\\", "nothing follows the backslash");
	check_refused("(a{100}){100}", "the regular expression is too large");
	check_refused("a{0}{4000}{4000}{4000}", "the regular expression is too large");
	check_refused(memset(deep, '(', sizeof(deep) - 1), "nesting is too deep");
}

TEST(a_hard_match_is_bounded_and_charged)
{
	struct sp_context *c = unit_begin(0);
	sp_string subject = sp_sprintf(c, "%500s", NAME(SP_EMPTY));
	struct sp_regex regex;

	CHECK(!error_report(regex_compile("(( *)*){300}x", &regex)));
	c->scratch_end = c->scratch + SP_MATCH_SCRATCH(regex.step_count);
	CHECK(!sp_match(c, &regex, subject) && !sp_stopped(c));
	c->actions_left = 1000;
	CHECK(!sp_match(c, &regex, subject));
	CHECK_STRING(take_error(c), "MAXACTION exceeded");
}
