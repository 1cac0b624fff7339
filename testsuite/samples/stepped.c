// SPDX-License-Identifier: GPL-2.0-or-later
/* Passes through every kind of frame, between two breakpoints, for a test that single-steps it. */
#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SEPARATE __attribute__((noinline))
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static jmp_buf escape;
static char signal_stack[65536];
static volatile int total;

static SEPARATE int compare(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

static SEPARATE void use_library(void)
{
	int numbers[12];
	char text[64];
	struct timespec now;

	for (int i = 0; i < 12; i++)
		numbers[i] = (i * 7 + total) % 12;
	qsort(numbers, 12, sizeof(int), compare);
	clock_getres(CLOCK_MONOTONIC, &now);
	total += snprintf(text, sizeof(text), "%d %s %.2f", numbers[3], "text", total / 3.0);
}

/* An over-aligned array beside one of variable size makes the compiler realign the stack. */
static SEPARATE void realigned(int size)
{
	char aligned[64] __attribute__((aligned(64)));
	char *variable = alloca(size);

	KEEP(aligned);
	KEEP(variable);
	use_library();
	KEEP(aligned);
}

static SEPARATE void large_frame(void)
{
	char locals[65536];

	KEEP(locals);
	realigned(total % 64 + 1);
	KEEP(locals);
}

static SEPARATE int recurse(int depth, int a, int b)
{
	int result = depth ? recurse(depth - 1, b + total, a * 3) : total;

	KEEP(result);
	return result + a + b;
}

static SEPARATE _Noreturn void never_returns(void)
{
	longjmp(escape, 1);
}

static SEPARATE void ends_with_call(void)
{
	total++;
	never_returns();
}

static void on_inner_signal(int number)
{
	total += recurse(2, number, 1);
}

static void on_outer_signal(int number, siginfo_t *information, void *context)
{
	KEEP(information);
	KEEP(context);
	total += raise(SIGUSR2) + number;
}

static SEPARATE void work(void)
{
	large_frame();
	total += recurse(40, 1, 2);
	if (!setjmp(escape))
		ends_with_call();
	total += raise(SIGUSR1);
}

int main(int count, char **arguments)
{
	stack_t stack = { .ss_sp = signal_stack, .ss_size = sizeof(signal_stack) };
	struct sigaction outer = { .sa_sigaction = on_outer_signal,
				   .sa_flags = SA_SIGINFO | SA_ONSTACK };

	KEEP(arguments);
	sigaltstack(&stack, NULL);
	sigaction(SIGUSR1, &outer, NULL);
	signal(SIGUSR2, on_inner_signal);
	if (count == 1)
		__asm__ volatile("int3");
	work();
	if (count == 1)
		__asm__ volatile("int3");
	return 0;
}
