/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A plugin with no unwind data, no frame pointer, and a function that has no symbol. */

	.text
	.globl plugin_run
	.type plugin_run, @function
plugin_run:
	jmp 1f
	.size plugin_run, . - plugin_run
1:
	push %rbp
	mov $1, %ebp
	call *%rdi
	pop %rbp
	ret

	.section .note.GNU-stack, "", @progbits
