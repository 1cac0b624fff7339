// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Functions that leave in every way there is. Each one named by_* returns its argument. The program
 * prints how often each was called and how often it returned, for a tracer to be compared with.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __clang__
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE __attribute__((noipa))
#endif

#define ROUNDS 10
#define STACK_SIZE 65536

typedef long function(long);

static volatile long sink;
static jmp_buf escape;
static ucontext_t home, fibers[2];

static void expect(const char *name, int calls, int returns)
{
	printf("%s %d %d\n", name, calls, returns);
}

static void check(long result, long expected)
{
	if (result != expected)
		abort();
}

static void call_often(const char *name, function *volatile callee)
{
	for (long i = 0; i < ROUNDS; i++)
		check(callee(i), i);
	expect(name, ROUNDS, ROUNDS);
}

OPAQUE long helper(long n)
{
	sink++;
	return n;
}

OPAQUE long jumper(long n)
{
	if (n % 2)
		longjmp(escape, 1);
	return n;
}

function *volatile helper_pointer = helper, *volatile jumper_pointer = jumper;

OPAQUE long by_direct_tail_call(long n)
{
	sink++;
	return helper(n);
}

OPAQUE long by_indirect_tail_call(long n)
{
	return n % 3 ? helper_pointer(n) : n;
}

OPAQUE long by_plt_tail_call(long n)
{
	static char text[32];

	snprintf(text, sizeof(text), "%ld", n);
	return strtol(text, NULL, 10);
}

OPAQUE __attribute__((cold)) void seldom(void)
{
	sink++;
}

OPAQUE long by_cold_part(long n)
{
	if (n == 7) {
		seldom();
		return helper(3) + 4;
	}
	return n;
}

#define SWITCH(n, ACTION)                                                                          \
	switch (n) {                                                                               \
	case 0:                                                                                    \
		ACTION(11);                                                                        \
		return 0;                                                                          \
	case 1:                                                                                    \
		ACTION(23);                                                                        \
		break;                                                                             \
	case 2:                                                                                    \
		ACTION(35);                                                                        \
		ACTION(2);                                                                         \
		return 2;                                                                          \
	case 3:                                                                                    \
		ACTION(47);                                                                        \
		return 3;                                                                          \
	case 4:                                                                                    \
		ACTION(59);                                                                        \
		ACTION(4);                                                                         \
		break;                                                                             \
	case 5:                                                                                    \
		ACTION(61);                                                                        \
		return 5;                                                                          \
	}
#define STORE(value) sink = (value)

OPAQUE long by_leaf_switch(long n)
{
	SWITCH(n, STORE)
	return n;
}

OPAQUE long by_switch(long n)
{
	SWITCH(n, helper)
	return n;
}

static volatile int turns;

/* Its first instruction heads the loop. */
OPAQUE long by_loop(long n)
{
	while (++turns % 5)
		;
	return n;
}

static int hops;
long by_pong(long n), by_pointer_cycle(long n);
function *volatile cycle_pointer = by_pointer_cycle;

OPAQUE long by_ping(long n)
{
	return hops-- ? by_pong(n) : n;
}

OPAQUE long by_pong(long n)
{
	sink++;
	return by_ping(n);
}

OPAQUE long by_pointer_cycle(long n)
{
	return hops-- ? cycle_pointer(n) : n;
}

OPAQUE long by_recursion(long n)
{
	if (n)
		check(by_recursion(n - 1), n - 1);
	sink++;
	return n;
}

OPAQUE long by_longjmp(long n)
{
	return jumper(n);
}

OPAQUE long by_indirect_longjmp(long n)
{
	return jumper_pointer(n);
}

static void escape_often(const char *name, function *callee)
{
	for (volatile long i = 1; i <= ROUNDS; i++)
		if (!setjmp(escape))
			check(callee(i), i);
	expect(name, ROUNDS, ROUNDS / 2);
}

OPAQUE long by_joined_longjmp(long n)
{
	return jumper_pointer(n);
}

/* After a longjmp(), control branches to the call's own return address. */
OPAQUE void call_protected(long n)
{
	if (!setjmp(escape))
		by_joined_longjmp(n);
	__asm__ volatile("nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop");
}

static pid_t child;

OPAQUE long by_fork(long n)
{
	child = fork();
	return n;
}

OPAQUE long by_fiber(long n)
{
	swapcontext(&fibers[n], &home);
	return n;
}

static void run_fiber(int number)
{
	check(by_fiber(number), number);
}

static void switch_fibers(void)
{
	for (volatile int i = 0; i < 2; i++) {
		getcontext(&fibers[i]);
		fibers[i].uc_stack =
			(stack_t){ .ss_sp = malloc(STACK_SIZE), .ss_size = STACK_SIZE };
		fibers[i].uc_link = &home;
		makecontext(&fibers[i], (void (*)(void))run_fiber, 1, i);
		swapcontext(&home, &fibers[i]);
	}
	for (volatile int i = 0; i < 2; i++)
		swapcontext(&home, &fibers[i]);
	expect("by_fiber", 2, 2);
}

OPAQUE long by_signal(long n)
{
	if (n)
		raise(SIGUSR1);
	return n;
}

static void on_signal(int number)
{
	check(by_signal(number - SIGUSR1), 0);
}

/* The alternate stack lies above the frames that the signal interrupts. */
static void take_signal(void)
{
	char stack[STACK_SIZE];

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_ONSTACK },
		  NULL);
	check(by_signal(1), 1);
	sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
	expect("by_signal", 2, 2);
}

#ifdef __x86_64__
/* Bytes that look like returns: as data, inside an instruction, and after a call. */
#define ASSEMBLY(name, body)                                                                       \
	long name(long);                                                                           \
	__asm__(".text\n.type " #name ", @function\n" #name ":\n" body "\n.size " #name            \
		", .-" #name)

ASSEMBLY(by_data, "jmp 2f\n1: .byte 0xc3, 0xc3\n"
		  "2: movzwl 1b(%rip), %eax\nlea -0xc3c3(%rax, %rdi), %rax\nret");
ASSEMBLY(by_overlap, "xor %eax, %eax\ntest %rdi, %rdi\njz 1f + 1\n"
		     "1: mov $0xc3, %eax\nlea -0xc3(%rax, %rdi), %rax\nret");
ASSEMBLY(read_inline, "pop %rcx\nmovzbl (%rcx), %eax\ninc %rcx\njmp *%rcx");
ASSEMBLY(by_inline_data, "call read_inline\n.byte 0xc3\nlea -0xc3(%rax, %rdi), %rax\nret");
#endif

int main(void)
{
	call_often("by_direct_tail_call", by_direct_tail_call);
	call_often("by_indirect_tail_call", by_indirect_tail_call);
	call_often("by_plt_tail_call", by_plt_tail_call);
	call_often("by_cold_part", by_cold_part);
	call_often("by_leaf_switch", by_leaf_switch);
	call_often("by_switch", by_switch);
	call_often("by_loop", by_loop);
#ifdef __x86_64__
	call_often("by_data", by_data);
	call_often("by_overlap", by_overlap);
	call_often("by_inline_data", by_inline_data);
#endif
	hops = 100;
	check(by_ping(1), 1);
	expect("by_ping", 101, 101);
	expect("by_pong", 100, 100);
	hops = 100;
	check(cycle_pointer(2), 2);
	expect("by_pointer_cycle", 101, 101);
	check(by_recursion(999), 999);
	expect("by_recursion", 1000, 1000);
	escape_often("by_longjmp", by_longjmp);
	escape_often("by_indirect_longjmp", by_indirect_longjmp);
	for (long i = 0; i < ROUNDS; i++)
		call_protected(i);
	expect("by_joined_longjmp", ROUNDS, ROUNDS / 2);
	switch_fibers();
	take_signal();
	for (long i = 0; i < ROUNDS; i++) {
		check(by_fork(i), i);
		if (!child)
			_exit(0);
		wait(NULL);
	}
	expect("by_fork", ROUNDS, 2 * ROUNDS);
	return 0;
}
