// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs a regular expression's program on all its paths at once (Pike's method), so that it never
 * backtracks or recurses. The match is the leftmost and longest; among paths to it, the one that
 * prefers earlier alternatives and longer repetitions gives the groups. A thread records only one
 * group, which keeps it small: matched() runs the program again for the group that it wants.
 */
#include <spile/regex.h>

#include "base/bytes.h"
#include "context.h"
#include "writer.h"

#define STEPS_PER_ACTION 256

struct thread {
	sp_u32 step;
	sp_u32 start;
	sp_u32 group_start, group_end;
};

struct thread_list {
	struct thread *threads; /* in order of preference */
	sp_u32 count;
};

struct matcher {
	const struct sp_regex *regex;
	sp_string subject;
	sp_u32 group;
	bool any_match_will_do;

	struct thread_list current, next;
	struct thread *postponed;
	sp_u32 *visited; /* for each step, 1 + the position at which a thread last reached it */
	sp_u32 work;

	bool found;
	struct thread best;
	sp_u32 best_end;
};

struct last_match {
	const struct sp_regex *regex; /* NULL before the first */
	bool found;
	sp_u32 length;
	char subject[];
};

static void accept(struct matcher *matcher, struct thread thread, sp_u32 position)
{
	/* Threads that start later than the best are gone, and only one accepts at a position. */
	matcher->found = true;
	matcher->best = thread;
	matcher->best_end = position;
}

/* Advances a thread by one step that consumes no input. False if it has ended or needs a byte. */
static bool follow(struct matcher *matcher, struct thread *thread, sp_u32 position,
		   sp_u32 *postponed)
{
	struct sp_regex_step step = matcher->regex->steps[thread->step++];

	switch (step.operation) {
	case SP_REGEX_START:
		return position == 0;
	case SP_REGEX_END:
		return position == matcher->subject.length;
	case SP_REGEX_OPEN:
		if (step.operand == matcher->group)
			thread->group_start = position;
		return true;
	case SP_REGEX_CLOSE:
		if (step.operand == matcher->group)
			thread->group_end = position;
		return true;
	case SP_REGEX_JUMP:
		thread->step = step.operand;
		return true;
	case SP_REGEX_FORK:
		matcher->postponed[*postponed] = *thread;
		matcher->postponed[(*postponed)++].step = step.operand;
		return true;
	case SP_REGEX_ACCEPT:
		accept(matcher, *thread, position);
		return false;
	default:
		matcher->next.threads[matcher->next.count++] = *thread;
		return false;
	}
}

/* Queues every thread that this one can reach without consuming the byte at `position`. */
static void spread(struct matcher *matcher, struct thread thread, sp_u32 position)
{
	sp_u32 postponed = 0;

	for (;;) {
		if (matcher->visited[thread.step] != position + 1) {
			matcher->visited[thread.step] = position + 1;
			matcher->work++;
			if (follow(matcher, &thread, position, &postponed))
				continue;
		}
		if (!postponed)
			return;
		thread = matcher->postponed[--postponed];
	}
}

static bool takes(const struct sp_regex *regex, struct sp_regex_step step, sp_u8 byte)
{
	if (step.operation == SP_REGEX_SET)
		return regex->sets[step.operand].bits[byte / 64] >> byte % 64 & 1;
	return step.operation == SP_REGEX_ANY || step.operand == byte;
}

static void take_byte(struct matcher *matcher, sp_u32 position)
{
	struct thread_list waiting = matcher->next;
	sp_u8 byte = matcher->subject.bytes[position];

	matcher->next = (struct thread_list){ matcher->current.threads, 0 };
	matcher->current = waiting;
	for (sp_u32 i = 0; i < waiting.count; i++) {
		struct thread thread = waiting.threads[i];

		if (matcher->found && thread.start > matcher->best.start)
			return;
		if (takes(matcher->regex, matcher->regex->steps[thread.step - 1], byte))
			spread(matcher, thread, position + 1);
	}
}

/* The next position at which a match could start, or the subject's end. */
static sp_u32 skip_ahead(const struct matcher *matcher, sp_u32 position)
{
	struct sp_regex_step first = matcher->regex->steps[0];

	if (first.operation == SP_REGEX_START && position)
		return matcher->subject.length;
	if (first.operation == SP_REGEX_BYTE || first.operation == SP_REGEX_SET)
		while (position < matcher->subject.length &&
		       !takes(matcher->regex, first, matcher->subject.bytes[position]))
			position++;
	return position;
}

static bool is_settled(const struct matcher *matcher)
{
	return matcher->found && (matcher->any_match_will_do || !matcher->next.count);
}

static bool scan(struct sp_context *c, struct matcher *matcher)
{
	for (sp_u32 position = 0;; position++) {
		if (!matcher->found) {
			if (!matcher->next.count)
				position = skip_ahead(matcher, position);
			spread(matcher, (struct thread){ .start = position }, position);
		}
		if (position == matcher->subject.length || is_settled(matcher))
			return matcher->found;
		take_byte(matcher, position);
		if (!sp_step(c, (int)(matcher->work / STEPS_PER_ACTION)))
			return false;
		matcher->work %= STEPS_PER_ACTION;
	}
}

static bool run(struct sp_context *c, struct matcher *matcher)
{
	sp_u32 steps = matcher->regex->step_count;
	char *mark = c->scratch;
	struct thread *threads = sp_scratch(c, steps * (3 * sizeof(*threads) + sizeof(sp_u32)));
	bool found;

	if (!threads)
		return false;
	matcher->current.threads = threads;
	matcher->next.threads = threads + steps;
	matcher->postponed = threads + 2 * steps;
	matcher->visited = memset(threads + 3 * steps, 0, steps * sizeof(sp_u32));
	found = scan(c, matcher);
	c->scratch = mark;
	return found;
}

bool sp_match(struct sp_context *c, const struct sp_regex *regex, sp_string subject)
{
	char *mark = c->scratch;
	struct matcher matcher = {
		.regex = regex,
		.subject = sp_text(c, subject),
		.any_match_will_do = true,
	};
	bool found = run(c, &matcher);

	c->scratch = mark;
	return found;
}

static struct last_match *last_match(struct sp_context *c)
{
	bool fresh;
	struct last_match *last =
		sp_context_state(c, SP_STATE_MATCH, sizeof(*last) + c->string_capacity, &fresh);

	if (last && fresh)
		*last = (struct last_match){ 0 };
	return last;
}

bool sp_match_groups(struct sp_context *c, const struct sp_regex *regex, sp_string subject)
{
	struct last_match *last = last_match(c);
	char *mark = c->scratch;

	if (!last)
		return false;
	subject = sp_text(c, subject);
	last->regex = regex;
	last->found = sp_match(c, regex, subject);
	last->length = subject.length < c->string_capacity ? subject.length : c->string_capacity;
	if (last->found)
		sp_move_bytes(last->subject, subject.bytes, last->length);
	c->scratch = mark;
	return last->found;
}

sp_string sp_matched(struct sp_context *c, sp_long group)
{
	struct last_match *last = last_match(c);
	struct matcher matcher = { .group = group };
	sp_u32 start, end;

	if (!last)
		return SP_EMPTY;
	if (!last->regex || group < 0 || (last->found && group >= last->regex->group_count))
		sp_fail(c, "Attempted to get nonexistent subexpression %lld", group);
	else if (!last->found)
		sp_fail(c, "Attempted to get subexpression %lld from failed match", group);
	matcher.regex = last->regex;
	matcher.subject = SP_BYTES(last->subject, last->length);
	if (!last->regex || sp_stopped(c) || !run(c, &matcher))
		return SP_EMPTY;
	start = group ? matcher.best.group_start : matcher.best.start;
	end = group ? matcher.best.group_end : matcher.best_end;
	return sp_copy(c, SP_BYTES(last->subject + start, end - start));
}

sp_long sp_ngroups(struct sp_context *c)
{
	struct last_match *last = last_match(c);

	if (last && last->found)
		return last->regex->group_count;
	sp_fail(c, "Attempted to get subexpression count from failed match");
	return 0;
}
