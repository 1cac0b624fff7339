/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hand-written functions that call their argument, with and without CFI and frame pointers. */

#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name
/* Moves the sp by an amount that analysis does not know, although it is 0. */
#define DEFEAT_ANALYSIS xor %eax, %eax; sub %rax, %rsp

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

FUNCTION(with_plain_frame)
	push %rbx
	sub $16, %rsp
	call *%rdi
	add $16, %rsp
	pop %rbx
	ret
END(with_plain_frame)

FUNCTION(with_frame_pointer)
	DEFEAT_ANALYSIS
	push %rbp
	mov %rsp, %rbp
	call *%rdi
	pop %rbp
	ret
END(with_frame_pointer)

/* The frame pointer is still a caller's, so following it would skip frames. */
FUNCTION(with_nothing)
	push %rax
	DEFEAT_ANALYSIS
	call *%rdi
	pop %rax
	ret
END(with_nothing)

/* The frame pointer ends up at a pair of words whose second is code, but no return address. */
FUNCTION(with_clobbered_pointer)
	DEFEAT_ANALYSIS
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

FUNCTION(with_zeroed_return_address)
	.cfi_startproc
	pushq (%rsp)
	.cfi_def_cfa_offset 16
	movq $0, 8(%rsp)
	call *%rdi
	popq (%rsp)
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
END(with_zeroed_return_address)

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

/* Its code is 8 bytes long, and a function that has no symbol follows. */
FUNCTION(unsized_with_branch)
	jz 1f
	ret
	nop
1:	xor %eax, %eax
	jmp 1b
	xor %eax, %eax
	ret

	.section .note.GNU-stack, "", @progbits
