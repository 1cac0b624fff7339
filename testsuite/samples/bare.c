// SPDX-License-Identifier: GPL-2.0-or-later
/* Reaches a breakpoint through each kind of code that lacks unwind data, and then crashes. */
#include <string.h>
#include <sys/mman.h>

typedef void callback(void);
typedef void caller(callback *function);

caller with_cfi, with_plain_frame, with_frame_pointer, with_nothing, with_clobbered_pointer,
	with_zeroed_return_address;

static void leaf(void)
{
	__asm__ volatile("int3; nop");
}

static __attribute__((noinline)) void through(caller *function)
{
	function(leaf); /* NOLINT(clang-analyzer-core.CallAndMessage): one call is to null */
	__asm__ volatile("");
}

int main(void)
{
	/* push %rbp; mov %rsp, %rbp; call *%rdi; pop %rbp; ret */
	static const char code[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
	/*
	 * Calls as HotSpot's interpreter does, and then is the same:
	 * push %rbp; mov %rsp, %rbp; lea 1f(%rip), %rax; push %rax; jmp 2f; 1: pop %rbp; ret; 2:
	 */
	static const char interpreter[] = "\x55\x48\x89\xe5\x48\x8d\x05\3\0\0\0\x50\xeb\2\x5d\xc3"
					  "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
	char *generated = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	caller *volatile null = NULL;

	through(with_cfi);
	through(with_plain_frame);
	through(with_frame_pointer);
	through(with_nothing);
	through(with_clobbered_pointer);
	through(with_zeroed_return_address);
	through(memcpy(generated, code, sizeof(code)));
	through(memcpy(generated + 64, interpreter, sizeof(interpreter)));
	through(null);
	return 0;
}
