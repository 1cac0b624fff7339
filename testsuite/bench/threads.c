// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs a translated script's timer.profile handler or its return probe, and then its end probe, in
 * user space on the module's own arrays, locks and allocator. A thread stands for a CPU.
 *
 *   threads share       two threads run the handler side by side
 *   threads apart       two processes do, each with its own copy of the script
 *   threads turns RUNS  each of CPUS runs it so many times, one after another
 *
 * The first two print the nanoseconds for each run in the quickest of many short rounds. A round
 * lasts until both have finished, so only one in which they ran at the same time can be quickest.
 */
#include "threads.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "runtime/core/context.h"
#include "runtime/kernel/heap.h"
#include "runtime/kernel/locks.h"
#include "runtime/kernel/memory.h"
#include "runtime/kernel/providers/pending_calls.h"

#define ROUNDS 300
#define RUNS_IN_ROUND 10000

__thread int this_cpu;
union task_in_slab tasks[CPUS];
struct work_struct *queued_work;
unsigned long sp_memory_pending;
const struct sp_provider sp_timer_provider, sp_session_provider;

/* Context 0 is that of set-up and of the end probe. */
static struct sp_invocation *invocations[1 + CPUS];

static struct rounds {
	long arrivals;
	struct {
		u64 start, end;
	} times[2][ROUNDS];
} * rounds;

void sp_skip(struct sp_context *c, enum sp_skip_cause cause)
{
	sp_fail(c, "an event was skipped, for cause %d", cause);
}

void sp_report_error(const char *format, ...)
{
	fprintf(stderr, "threads: %s\n", format);
}

bool sp_events_enabled = true;

sp_u32 sp_cpu_count(void)
{
	return CPUS;
}

sp_u32 sp_context_count(void)
{
	return 1 + CPUS;
}

void sp_relax(struct sp_context *c)
{
}

void sp_count_truncated_string(void)
{
}

bool sp_read_kernel(void *to, sp_u64 address, sp_size size)
{
	return false;
}

bool sp_read_user(struct sp_context *c, void *to, sp_u64 address, sp_size size)
{
	return false;
}

sp_long sp_tid(struct sp_context *c)
{
	return this_cpu;
}

sp_string sp_execname(struct sp_context *c)
{
	return SP_TEXT("threads");
}

void sp_deliver(struct sp_context *c)
{
	for (const char *next = c->staged; next < c->stage_next;) {
		const struct sp_record *record = (const void *)next;

		fwrite(record->payload, 1, record->size, stdout);
		next += SP_RECORD_SPAN(record->size);
	}
}

static struct sp_invocation *new_invocation(u32 index)
{
	size_t size = sizeof(struct sp_invocation) + SP_STAGE_SIZE + sp_script.scratch_size;
	struct sp_invocation *invocation = memset(kvmalloc(size, 0), 0, size);
	struct sp_context *c = &invocation->context;

	c->index = c->slot = index;
	c->nesting_left = sp_script.limits.nesting;
	c->string_capacity = sp_script.limits.string_size - 1;
	c->staged = c->stage_next = (char *)(invocation + 1);
	c->stage_end = c->staged + SP_STAGE_SIZE;
	c->scratch_end = c->stage_end + sp_script.scratch_size;
	return invocation;
}

/* As a sleepable handler, which waits for its locks however busy this machine is. */
static void fire(u32 index, void (*handler)(struct sp_context *c))
{
	struct sp_invocation *invocation = invocations[index];
	struct sp_context *c = &invocation->context;
	struct work_struct *work = READ_ONCE(queued_work) ? xchg(&queued_work, NULL) : NULL;

	if (work)
		work->function(work);
	c->scratch = c->stage_end;
	c->actions_left = LONG_MAX;
	c->may_sleep = true;
	c->locked = index == 0;
	handler(c);
	if (invocation->first_word)
		sp_release_locks(invocation);
	if (sp_stopped(c)) {
		fprintf(stderr, "threads: %s\n", c->message);
		exit(1);
	}
}

void fire_on_this_cpu(const struct sp_probe *probe, const struct sp_event *event)
{
	invocations[1 + this_cpu]->context.event = event;
	fire(1 + this_cpu, probe->handler);
}

static const struct sp_probe *probe_of_group(int group)
{
	return sp_script.groups[group].points;
}

static void fire_often(int cpu, long runs)
{
	this_cpu = cpu;
	if (follows_calls(sp_script.groups))
		make_calls(sp_script.groups, runs);
	else
		while (runs--)
			fire(1 + cpu, probe_of_group(0)->handler);
}

static void *run_rounds(void *second)
{
	int cpu = second != NULL;
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	sched_setaffinity(0, sizeof(only), &only);
	for (int round = 0; round < ROUNDS; round++) {
		atomic_long_inc(&rounds->arrivals);
		while (READ_ONCE(rounds->arrivals) < 2 * (round + 1))
			continue;
		rounds->times[cpu][round].start = sched_clock();
		fire_often(cpu, RUNS_IN_ROUND);
		rounds->times[cpu][round].end = sched_clock();
	}
	return NULL;
}

static void run_pair(bool shares)
{
	u64 best = ULLONG_MAX;
	pthread_t thread;

	rounds = mmap(NULL, sizeof(*rounds), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (shares) {
		pthread_create(&thread, NULL, run_rounds, &thread);
	} else if (!fork()) {
		run_rounds(&thread);
		_exit(0);
	}
	run_rounds(NULL);
	if (shares)
		pthread_join(thread, NULL);
	else
		wait(NULL);
	for (int i = 0; i < ROUNDS; i++)
		best = MIN(best, MAX(rounds->times[0][i].end, rounds->times[1][i].end) -
					 MIN(rounds->times[0][i].start, rounds->times[1][i].start));
	printf("nanoseconds %.2f\nruns %d\n", (double)best / RUNS_IN_ROUND,
	       (1 + shares) * ROUNDS * RUNS_IN_ROUND);
}

int main(int argument_count, char **arguments)
{
	if (argument_count < 2 || sp_locks_create() || sp_memory_create() ||
	    sp_pending_calls_start())
		return 2;
	for (int i = 0; i <= CPUS; i++)
		invocations[i] = new_invocation(i);
	for (int cpu = 0; cpu < CPUS; cpu++)
		tasks[cpu].task.pid = cpu;
	if (sp_script.set_up)
		fire(0, sp_script.set_up);
	if (argument_count == 2)
		run_pair(!strcmp(arguments[1], "share"));
	else
		for (int cpu = 0; cpu < CPUS; cpu++)
			fire_often(cpu, atol(arguments[2]));
	printf("heap %zu\n", sp_heap_size());
	sp_snapshot_all(&invocations[0]->context);
	fire(0, probe_of_group(1)->handler);
	sp_flush(&invocations[0]->context);
	return 0;
}
