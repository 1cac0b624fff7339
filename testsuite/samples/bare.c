// SPDX-License-Identifier: GPL-2.0-or-later
/* Reaches a breakpoint through each kind of code that lacks unwind data, and then crashes. */
#include <string.h>
#include <sys/mman.h>

typedef void callback(void);
typedef void caller(callback *function);

caller with_cfi, with_frame_pointer, with_nothing, with_clobbered_pointer;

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
	void *generated = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	caller *volatile null = NULL;

	through(with_cfi);
	through(with_frame_pointer);
	through(with_nothing);
	through(with_clobbered_pointer);
	through(memcpy(generated, code, sizeof(code)));
	through(null);
	return 0;
}
