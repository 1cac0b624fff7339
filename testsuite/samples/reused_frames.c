// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls that a stack pointer and a return address do not identify. It prints as returns.c does. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define OPAQUE __attribute__((noipa))
#define ROUNDS 10
#define COROUTINES 5
#define STACK_SIZE 16384

typedef long function(long);

static void check(long result, long expected)
{
	if (result != expected)
		abort();
}

static ucontext_t home, coroutines[COROUTINES];
static char shared_stack[STACK_SIZE], saved_stacks[COROUTINES][STACK_SIZE];

OPAQUE long by_yield(long n)
{
	swapcontext(&coroutines[n], &home);
	return n;
}

static void run_coroutine(int number)
{
	for (int i = 0; i < ROUNDS; i++)
		check(by_yield(number), number);
}

/* The coroutines take turns on one stack, as greenlets do. */
static void share_stack(void)
{
	for (volatile int turn = 0; turn < (ROUNDS + 1) * COROUTINES; turn++) {
		const volatile int i = turn % COROUTINES;

		memcpy(shared_stack, saved_stacks[i], STACK_SIZE);
		if (turn < COROUTINES) {
			getcontext(&coroutines[i]);
			coroutines[i].uc_stack =
				(stack_t){ .ss_sp = shared_stack, .ss_size = STACK_SIZE };
			coroutines[i].uc_link = &home;
			makecontext(&coroutines[i], (void (*)(void))run_coroutine, 1, i);
		}
		swapcontext(&home, &coroutines[i]);
		memcpy(saved_stacks[i], shared_stack, STACK_SIZE);
	}
	printf("by_yield %d %d\n", ROUNDS * COROUTINES, ROUNDS * COROUTINES);
}

static jmp_buf escape;

OPAQUE long jump_out(long n)
{
	longjmp(escape, (int)n + 1);
}

OPAQUE long unprobed(long n)
{
	return n;
}

function *volatile jump_pointer = jump_out;

OPAQUE long by_abandoned_tail_call(long n)
{
	return jump_pointer(n);
}

OPAQUE void call_checked(function *callee, long n)
{
	check(callee(n), n);
}

/* The other function returns to where the abandoned call would have. */
static void abandon(void)
{
	for (volatile long i = 0; i < 2 * ROUNDS; i++)
		if (!setjmp(escape))
			call_checked(i % 2 ? unprobed : by_abandoned_tail_call, i);
	printf("by_abandoned_tail_call %d 0\n", ROUNDS);
}

#ifdef __x86_64__
#define ASSEMBLY(name, body)                                                                       \
	long name(long);                                                                           \
	__asm__(".text\n.type " #name ", @function\n" #name ":\n.cfi_startproc\n" body             \
		"\n.cfi_endproc\n.size " #name ", .-" #name)

/* Each takes the byte after its call as an argument, and returns past it. */
ASSEMBLY(by_popping, "pop %rcx\nmovzbl (%rcx), %edx\ninc %rcx\npush %rcx\nmov %rdi, %rax\nret");
ASSEMBLY(by_skipping, "mov (%rsp), %rcx\nmovzbl (%rcx), %eax\nincq (%rsp)\n"
		      "lea 1f(%rip), %rcx\njmp *%rcx\n1: ret");
ASSEMBLY(add_inline_bytes, "call by_popping\n.byte 0x90\n"
			   "call by_skipping\n.byte 0x50\nadd %rdx, %rax\nret");

static void pass_inline_data(void)
{
	for (int i = 0; i < ROUNDS; i++)
		check(add_inline_bytes(0), 0x90 + 0x50);
	printf("by_popping %d %d\nby_skipping %d 0\n", ROUNDS, ROUNDS, ROUNDS);
}
#endif

int main(int count, char **arguments)
{
	if (count != 2)
		return EXIT_FAILURE;
	if (!strcmp(arguments[1], "shared-stack"))
		share_stack();
	if (!strcmp(arguments[1], "abandoned"))
		abandon();
#ifdef __x86_64__
	if (!strcmp(arguments[1], "inline-data"))
		pass_inline_data();
#endif
	return 0;
}
