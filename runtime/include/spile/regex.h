/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Regular expressions, as programs that translator/regex compiles and defines:
 *
 *	if (sp_match(c, &regex_1, name))
 *
 * Time is at most the product of the program's and the subject's lengths, and long matches are
 * charged to MAXACTION, so both calls can fail.
 */
#ifndef SPILE_REGEX_H
#define SPILE_REGEX_H

#include <spile/strings.h>

#define SP_REGEX_STEPS_MAX 4096

/* What matching, and matched(), use on top of SP_CALL_SCRATCH: add it once, for the longest. */
#define SP_MATCH_SCRATCH(step_count) (56 * ((sp_size)(step_count) + 1))

enum sp_regex_operation {
	SP_REGEX_BYTE,	/* takes the byte `operand` */
	SP_REGEX_ANY,	/* takes any byte */
	SP_REGEX_SET,	/* takes a byte of sets[operand] */
	SP_REGEX_START, /* ^ */
	SP_REGEX_END,	/* $ */
	SP_REGEX_OPEN,	/* the group numbered `operand` */
	SP_REGEX_CLOSE,
	SP_REGEX_JUMP, /* to the step `operand` */
	SP_REGEX_FORK, /* to the next step, or failing that to `operand` */
	SP_REGEX_ACCEPT,
};

struct sp_regex_step {
	sp_u16 operation, operand;
};

struct sp_byte_set {
	sp_u64 bits[4];
};

struct sp_regex {
	const struct sp_regex_step *steps;
	const struct sp_byte_set *sets;
	sp_u16 step_count;
	sp_u16 group_count; /* with the whole match, which is group 0 */
};

bool sp_match(struct sp_context *c, const struct sp_regex *regex, sp_string subject);

/* For a script that calls matched() or ngroups(). It draws on reserve_size. */
bool sp_match_groups(struct sp_context *c, const struct sp_regex *regex, sp_string subject);

#endif
