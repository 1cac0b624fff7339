/* SPDX-License-Identifier: GPL-2.0-or-later */
/* PLT stubs on x86-64 and i386. Linkers lay them out differently, so each is decoded. */
#include "translator/probes/plt_stubs.h"

#include <string.h>

#define STUB_ALIGNMENT 8
#define ENDBR_SIZE 4
#define BND_PREFIX 0xf2
#define JUMP_SIZE 6
#define JUMP_OPCODE 0xff
#define THROUGH_ADDRESS 0x25 /* relative to the next instruction, in 64-bit code */
#define THROUGH_EBX 0xa3     /* which holds the address of the GOT */

static uint64_t got_address(Elf *elf)
{
	GElf_Shdr header;

	return elf_section_named(elf, ".got.plt", &header) ||
			       elf_section_named(elf, ".got", &header)
		       ? header.sh_addr
		       : 0;
}

/* Sets the stub's slot. False if it does not start with an indirect jump. */
static bool decode(const struct object *object, struct plt_stub *stub)
{
	size_t available, start = 0;
	const uint8_t *code = object_bytes_at(object, stub->address, &available);
	int32_t displacement;

	if (!code || available < STUB_ALIGNMENT)
		return false;
	if (memcmp(code, "\xf3\x0f\x1e", ENDBR_SIZE - 1) == 0)
		start = ENDBR_SIZE;
	start += code[start] == BND_PREFIX;
	if (available < start + JUMP_SIZE || code[start] != JUMP_OPCODE)
		return false;
	memcpy(&displacement, code + start + 2, sizeof(displacement));
	if (code[start + 1] == THROUGH_EBX)
		stub->slot = got_address(object_elf(object)) + displacement;
	else if (code[start + 1] != THROUGH_ADDRESS)
		return false;
	else if (object_header(object)->e_machine == EM_386)
		stub->slot = (uint32_t)displacement;
	else
		stub->slot = stub->address + start + JUMP_SIZE + displacement;
	return true;
}

stub_list plt_stubs_of(const struct object *object)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got" };
	stub_list stubs = { 0 };

	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		size_t available = 0;
		GElf_Shdr header;

		if (!elf_section_named(object_elf(object), sections[i], &header) ||
		    !object_bytes_at(object, header.sh_addr, &available))
			continue;
		for (size_t at = 0; at < header.sh_size && at < available; at += STUB_ALIGNMENT) {
			struct plt_stub stub = { .address = header.sh_addr + at };

			if (decode(object, &stub))
				vector_push(&stubs, stub);
		}
	}
	return stubs;
}
