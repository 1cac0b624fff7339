// SPDX-License-Identifier: GPL-2.0-or-later
/* Instruction lengths and control flow, above all where Capstone 4 fails. */
#include "check.h"
#include "lib/disasm/disasm.h"

#define AT 0x1000

/* Its length is 0 if it cannot be decoded. */
#define DECODE(machine, bytes) decode(SP_UNWIND_##machine, bytes, sizeof(bytes) - 1)
#define CHECK_WHOLE(machine, bytes, expected)                                                      \
	(CHECK_EQUAL(DECODE(machine, bytes "\x90\x90").length, sizeof(bytes) - 1),                 \
	 CHECK_EQUAL(DECODE(machine, bytes).flow, expected))

static struct instruction decode(enum sp_unwind_machine machine, const char *code, size_t size)
{
	AUTO_DISASSEMBLER struct disassembler *disassembler = disassembler_open(machine);
	struct instruction instruction;

	if (!disassemble(disassembler, (const uint8_t *)code, size, AT, &instruction))
		instruction.length = 0;
	return instruction;
}

TEST(x86_control_flow)
{
	CHECK_WHOLE(X86_64, "\xf3\xc3", FLOW_RETURN);
	CHECK_WHOLE(X86_64, "\xf2\xc3", FLOW_RETURN);
	CHECK_WHOLE(X86_64, "\x3e\xff\xe0", FLOW_JUMP);
	CHECK_WHOLE(X86_64, "\x41\xff\xd3", FLOW_CALL);
	CHECK_WHOLE(X86_64, "\x0f\x05", FLOW_NEXT);
	CHECK_WHOLE(X86_64, "\x0f\x0b", FLOW_TRAP);
	CHECK_WHOLE(X86_64, "\x48\xcf", FLOW_OTHER);
	CHECK_EQUAL(DECODE(I386, "\xc2\x04\x00").popped, 4);
	CHECK_EQUAL(DECODE(X86_64, "\xe8\x10\x00\x00\x00").target, AT + 0x15);
	CHECK_EQUAL(DECODE(X86_64, "\xe2\xfe").target, AT);
	CHECK(DECODE(X86_64, "\x75\xfe").is_conditional);
	CHECK(!DECODE(X86_64, "\xeb\xfe").is_conditional);
	CHECK(DECODE(X86_64, "\xff\x25\x00\x00\x00\x00").is_indirect);
	CHECK(DECODE(X86_64, "\xf3\x0f\x1e\xfa").is_nop);
}

TEST(x86_extensions)
{
	CHECK_WHOLE(X86_64, "\xc5\xfb\x93\xc0", FLOW_NEXT);		/* kmovd */
	CHECK_WHOLE(X86_64, "\x62\xf3\x7d\x20\x3f\x07\x00", FLOW_NEXT); /* vpcmpeqb */
	CHECK_WHOLE(X86_64, "\x62\xf1\x7c\x18\x58\xc1", FLOW_NEXT);	/* vaddps {rn-sae} */
	CHECK_WHOLE(X86_64, "\xc5\xf8\x77", FLOW_NEXT);			/* vzeroupper */
	CHECK_WHOLE(X86_64, "\xf3\x48\x0f\x1e\xc8", FLOW_NEXT);		/* rdsspq */
	CHECK_WHOLE(X86_64, "\x0f\x01\xee", FLOW_NEXT);			/* rdpkru */
	CHECK_WHOLE(X86_64, "\x67\x0f\xb9\x40\x13", FLOW_TRAP);		/* ud1 */
	CHECK_WHOLE(I386, "\xc5\x00", FLOW_NEXT);			/* lds, and no prefix */
	CHECK_EQUAL(DECODE(X86_64, "\xc5\xfd\xeb\xc1").vex_opcode, 0xeb);
}

TEST(x86_refusals)
{
	CHECK_EQUAL(DECODE(X86_64, "\xe8\x00\x00").length, 0);
	CHECK_EQUAL(DECODE(X86_64, "\x62\xf3\x7d\x20\x3f\x07").length, 0);
	CHECK_EQUAL(DECODE(X86_64, "\x62\xf4\x7c\x18\x81\xc0\x01\x00\x00\x00").length, 0); /* APX */
	CHECK_EQUAL(DECODE(X86_64, "\x06").length, 0);
}

TEST(aarch64_control_flow)
{
	CHECK_WHOLE(AARCH64, "\xc0\x03\x5f\xd6", FLOW_RETURN);
	CHECK_WHOLE(AARCH64, "\xff\x0b\x5f\xd6", FLOW_RETURN); /* retaa */
	CHECK_WHOLE(AARCH64, "\x20\x02\x1f\xd6", FLOW_JUMP);
	CHECK_WHOLE(AARCH64, "\x20\x00\x3f\xd6", FLOW_CALL);
	CHECK_WHOLE(AARCH64, "\x00\x7d\x20\xd4", FLOW_TRAP);
	CHECK_EQUAL(DECODE(AARCH64, "\xff\xff\xff\x97").target, AT - 4);
	CHECK(DECODE(AARCH64, "\x40\x00\x00\xb4").is_conditional);
	CHECK_EQUAL(DECODE(AARCH64, "\x40\x00\x00\xb4").target, AT + 8);
}
