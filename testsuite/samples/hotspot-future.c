// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Has the symbols of a HotSpot that Spile does not know, and spins in it. With an argument, it gets
 * there through generated code.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#ifndef VERSION
#define VERSION 99
#endif
#define TEXT(number) #number
#define RELEASE(number) "VM for linux-amd64 JRE (" TEXT(number) ".0.1+1), built by nobody"

const char release[] = RELEASE(VERSION);
const void *gHotSpotVMStructs = release;

__attribute__((noinline)) void JNI_CreateJavaVM(void)
{
	for (volatile unsigned turns = 0;; turns++)
		;
}

#ifdef __aarch64__
/* stp x29, x30, [sp, -16]!; mov x29, sp; blr x0 */
static const unsigned call_stub[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000 };
#else
/* push rbp; mov rbp, rsp; call rdi */
static const unsigned char call_stub[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7 };
#endif

int main(int argc, char **argv)
{
	char *code = mmap(NULL, sizeof(call_stub), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	(void)argv;
	if (code == MAP_FAILED || creat("ready", 0600) < 0)
		return 1;
	memcpy(code, call_stub, sizeof(call_stub));
	__builtin___clear_cache(code, code + sizeof(call_stub));
	if (argc > 1)
		((void (*)(void (*)(void)))code)(JNI_CreateJavaVM);
	JNI_CreateJavaVM();
}
