// SPDX-License-Identifier: GPL-2.0-or-later
/* Passes two probe sites, one with a wild stack pointer and one with a wild frame pointer. */
#ifdef __x86_64__
#define FUNCTION(name, reg)                                                                        \
	void name(unsigned long pointer);                                                          \
	__asm__(".text; .globl " #name "; .type " #name ", @function\n" #name ": .cfi_startproc\n" \
		"xchg %rdi, %" reg "; .cfi_def_cfa %" reg ", 8\n"                                  \
		".globl " #name "_site; .type " #name "_site, @function\n" #name "_site: nop\n"    \
		"xchg %rdi, %" reg "; .cfi_def_cfa %rsp, 8\n"                                      \
		"ret; .cfi_endproc; .size " #name "_site, . - " #name "_site")

FUNCTION(wild_sp, "rsp");
FUNCTION(wild_fp, "rbp");

int main(void)
{
	const unsigned long pointers[] = {
		0xfffffe0000000000, /* the kernel's IDT, which is mapped */
		0x8000000000000000, /* not canonical */
		0x7fffffffeffc,	    /* across the end of user space */
		-16UL,
		0x1000,
	};

	for (unsigned int i = 0; i < sizeof(pointers) / sizeof(*pointers); i++) {
		wild_sp(pointers[i]);
		wild_fp(pointers[i]);
	}
	return 0;
}
#else
int main(void)
{
	return 1;
}
#endif
