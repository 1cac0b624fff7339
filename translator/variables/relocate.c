// SPDX-License-Identifier: GPL-2.0-or-later
/* From the addresses that an object was linked at to those that it has at run time. */
#include <string.h>
#include <sys/stat.h>

#include "translator/debuginfo/program_path.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"
#include "translator/variables/location.h"

/* An exported variable, whose address the runtime therefore has. */
#define KERNEL_ANCHOR "init_task"

static struct node *fail_to_place(struct value *value, const struct debuginfo *info)
{
	*value = value_fail(*value, "no-address", "where %s lies in %s cannot be worked out",
			    value->name, info->name);
	return NULL;
}

static bool find_segment(struct debuginfo *info, uint32_t type, uint32_t flags, GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(object_elf(debuginfo_object(info)), i, segment); i++)
		if (segment->p_type == type && (segment->p_flags & flags) == flags)
			return true;
	return false;
}

/* Where the file's first byte would be, if all of it were mapped as its code is. Or NULL. */
static struct node *file_origin(const struct value *value, struct debuginfo *info,
				const GElf_Phdr *code)
{
	const char *path = canonical_path(info->name);
	struct span span = value->span;
	struct stat file;

	if (value->probed == info)
		return node_call(span, "__probed_file", 0);
	if (!path || stat(path, &file))
		return NULL;
	return node_call(span, "__mapped_file", 3, node_string(span, basename(path)),
			 node_number(span, file.st_size),
			 node_number(span, (int64_t)code->p_offset));
}

static struct node *program_address(struct value *value, struct debuginfo *info, uint64_t address)
{
	struct node *origin;
	GElf_Phdr code;

	if (object_header(debuginfo_object(info))->e_type == ET_EXEC)
		return node_number(value->span, (int64_t)address);
	origin = find_segment(info, PT_LOAD, PF_X, &code) ? file_origin(value, info, &code) : NULL;
	if (!origin)
		return fail_to_place(value, info);
	return tree_offset(origin, address - (code.p_vaddr - code.p_offset));
}

static struct node *kernel_address(struct value *value, struct debuginfo *info, uint64_t address)
{
	const struct symbol *anchor = symbol_named(info, KERNEL_ANCHOR);

	if (!anchor)
		return fail_to_place(value, info);
	/* Per-CPU data may be linked at address 0, and then does not move with the rest. */
	if ((int64_t)address >= 0)
		return node_number(value->span, (int64_t)address);
	return tree_offset(node_call(value->span, "__kernel_anchor", 0), address - anchor->address);
}

struct node *relocated_address(struct value *value, struct debuginfo *info, uint64_t address)
{
	struct span span = value->span;
	const struct symbol *symbol;

	if (info->kind == DEBUGINFO_PROGRAM)
		return program_address(value, info, address);
	symbol = symbol_at(info, address, NULL);
	value->is_per_cpu = symbol && symbol->is_per_cpu;
	if (info->kind == DEBUGINFO_KERNEL)
		return kernel_address(value, info, address);
	if (!symbol)
		return fail_to_place(value, info);
	return tree_offset(node_call(span, "__module_symbol", 2, node_string(span, info->name),
				     node_string(span, symbol->name)),
			   address - symbol->address);
}

/* A word that the dynamic linker fills in for one of the object's own thread-local variables. */
struct linker_slot {
	uint64_t address;
	uint64_t variable; /* its offset in the block */
};

static bool read_relocation(struct object *object, Elf_Data *entries, uint32_t section_type,
			    int index, GElf_Rela *entry)
{
	const uint8_t *addend;
	size_t available;
	GElf_Rel plain;
	uint32_t word;

	if (section_type == SHT_RELA)
		return gelf_getrela(entries, index, entry);
	if (!gelf_getrel(entries, index, &plain))
		return false;
	*entry = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	addend = object_bytes_at(object, plain.r_offset, &available);
	if (addend && available >= sizeof(word)) {
		memcpy(&word, addend, sizeof(word));
		entry->r_addend = word;
	}
	return true;
}

static bool find_slot(struct debuginfo *info, unsigned int type, struct linker_slot *slot)
{
	struct object *object = debuginfo_object(info);
	Elf *elf = object_elf(object);
	GElf_Shdr header;
	GElf_Rela entry;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
			continue;
		for (int i = 0;
		     read_relocation(object, elf_getdata(section, NULL), header.sh_type, i, &entry);
		     i++) {
			if (GELF_R_TYPE(entry.r_info) != type ||
			    !gelf_getsym(elf_getdata(elf_getscn(elf, header.sh_link), NULL),
					 (int)GELF_R_SYM(entry.r_info), &symbol) ||
			    (GELF_R_SYM(entry.r_info) && symbol.st_shndx == SHN_UNDEF))
				continue;
			*slot = (struct linker_slot){ entry.r_offset,
						      symbol.st_value + (uint64_t)entry.r_addend };
			return true;
		}
	}
	return false;
}

static struct node *read_word(const struct value *value, struct debuginfo *info,
			      struct node *address)
{
	return value_read(
		value_in_memory(*value, ctype_integer(info->abi->word_size, true), address));
}

static bool is_main_program(struct debuginfo *info)
{
	Elf *elf = object_elf(debuginfo_object(info));
	Elf_Data *entries = elf_getdata(elf_section_named(elf, ".dynamic", NULL), NULL);
	GElf_Dyn entry;

	/* The dynamic linker tells debuggers of itself through the main program only. */
	for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_DEBUG)
			return true;
	return object_header(debuginfo_object(info))->e_type == ET_EXEC;
}

/* Where the main program's block starts, from the thread pointer. */
static uint64_t main_block_offset(const struct abi *abi, const GElf_Phdr *block)
{
	uint64_t mask = (block->p_align ?: 1) - 1;

	if (abi->tls_header_size)
		return abi->tls_header_size + ((block->p_vaddr - abi->tls_header_size) & mask);
	return -block->p_memsz - (-(block->p_vaddr + block->p_memsz) & mask);
}

/* A descriptor is a function and its argument, which tells of one variable. */
static struct node *described_block(struct value *value, struct debuginfo *info,
				    struct node *thread)
{
	struct linker_slot slot;
	struct node *address;

	if (!info->abi->tls_descriptor_relocation ||
	    !find_slot(info, info->abi->tls_descriptor_relocation, &slot))
		return fail_to_place(value, info);
	address = program_address(value, info, slot.address + info->abi->word_size);
	return address ? node_call(value->span, "__described_block", 3, thread,
				   read_word(value, info, address),
				   node_number(value->span, (int64_t)slot.variable))
		       : NULL;
}

/* The main program's block is next to the thread pointer; a library's is where its slots say. */
struct node *thread_local_address(struct value *value, struct debuginfo *info, uint64_t offset)
{
	struct span span = value->span;
	struct node *thread =
		node_call(span, "__user_register", 1, node_number(span, info->abi->thread_pointer));
	struct linker_slot slot;
	struct node *address;
	GElf_Phdr block;
	bool is_static;

	if (info->kind != DEBUGINFO_PROGRAM || !find_segment(info, PT_TLS, 0, &block))
		return fail_to_place(value, info);
	if (is_main_program(info))
		return tree_offset(thread, offset + main_block_offset(info->abi, &block));
	is_static = find_slot(info, info->abi->tls_offset_relocation, &slot);
	if (!is_static && !find_slot(info, info->abi->tls_module_relocation, &slot)) {
		address = described_block(value, info, thread);
		return address ? tree_offset(address, offset) : NULL;
	}
	address = program_address(value, info, slot.address);
	if (!address)
		return NULL;
	if (is_static)
		return tree_offset(
			node_binary(span, OP_ADD, thread, read_word(value, info, address)),
			offset - slot.variable);
	/*
	 * The list of blocks is the first word of a header that precedes them, and else the second.
	 */
	if (info->abi->tls_header_size)
		thread = tree_offset(thread, -(uint64_t)info->abi->word_size);
	return tree_offset(node_call(span, "__thread_block", 3, thread,
				     read_word(value, info, address),
				     node_number(span, info->abi->word_size)),
			   offset);
}
