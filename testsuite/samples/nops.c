// SPDX-License-Identifier: GPL-2.0-or-later
/* For ever calls two functions that start with the nops that x86 kernels optimise probes on. */
#ifdef __x86_64__
#define NOP5 ".byte 0x0f, 0x1f, 0x44, 0, 0"
#define NOP10 ".byte 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0"
#else
#define NOP5 "nop"
#define NOP10 "nop"
#endif

#define FUNCTION(name, code)                                                                       \
	void name(void);                                                                           \
	__asm__(".text; .balign 16; .globl " #name "; .type " #name ", %function\n" #name          \
		": .cfi_startproc\n" code "\nret; .cfi_endproc; .size " #name ", . - " #name)

FUNCTION(nop5, NOP5);
FUNCTION(nop10, NOP10);

int main(void)
{
	for (;;) {
		nop5();
		nop10();
	}
}
