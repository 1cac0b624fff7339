/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A plugin with no unwind data, no frame pointer, and a function that has no symbol. */

	.text
	.globl plugin_run
	.type plugin_run, @function
plugin_run:
#ifdef __aarch64__
	adr x9, 1f
	br x9
#else
	jmp 1f
#endif
	.size plugin_run, . - plugin_run
1:
#ifdef __aarch64__
	stp x30, x29, [sp, #-16]!
	mov x29, #1
	blr x0
	ldp x30, x29, [sp], #16
#else
	push %rbp
	mov $0, %ebp
	sub %rbp, %rsp /* by an amount that analysis does not know */
	mov $1, %ebp
	call *%rdi
	pop %rbp
#endif
	ret

	.section .note.GNU-stack, "", @progbits
