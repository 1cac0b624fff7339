/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hand-written functions that call their argument, with and without CFI and frame pointers. */

#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

	.text
FUNCTION(with_cfi)
	.cfi_startproc
	push %rbx
	.cfi_def_cfa_offset 16
	.cfi_offset %rbx, -16
	mov %rsp, %rbx
	.cfi_def_cfa_register %rbx
	and $-64, %rsp
	call *%rdi
	mov %rbx, %rsp
	.cfi_def_cfa_register %rsp
	pop %rbx
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
END(with_cfi)

FUNCTION(with_frame_pointer)
	push %rbp
	xor %eax, %eax
	mov %rsp, %rbp
	call *%rdi
	pop %rbp
	ret
END(with_frame_pointer)

/* The frame pointer is still a caller's, so following it would skip frames. */
FUNCTION(with_nothing)
	push %rax
	call *%rdi
	pop %rax
	ret
END(with_nothing)

/* The frame pointer ends up at a pair of words whose second is code, but no return address. */
FUNCTION(with_clobbered_pointer)
	push %rbp
	mov %rsp, %rbp
	lea .Lnot_after_call(%rip), %rax
	push %rax
	push %rax
	lea (%rsp), %rbp
	call *%rdi
	add $16, %rsp
.Lnot_after_call:
	pop %rbp
	ret
END(with_clobbered_pointer)

/* Symbols whose extents are known exactly. */
	.p2align 4
FUNCTION(sized)
	.skip 4, 0x90
inner_label:
	.skip 4, 0x90
FUNCTION(nested)
	.skip 4, 0x90
END(nested)
	.skip 4, 0x90
END(sized)
	.skip 16, 0x90
FUNCTION(unsized)
	.skip 16, 0x90
FUNCTION(__internal_alias)
	.weak public_alias
	.type public_alias, @function
public_alias:
	ret
END(__internal_alias)
END(public_alias)

	.section .note.GNU-stack, "", @progbits
