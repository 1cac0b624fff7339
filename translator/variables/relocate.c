// SPDX-License-Identifier: GPL-2.0-or-later
/* From the addresses that an object was linked at to those that it has at run time. */
#include <string.h>
#include <sys/stat.h>

#include "translator/debuginfo/program_path.h"
#include "translator/debuginfo/relocations.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"
#include "translator/target_processes.h"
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

struct node *program_address(struct value *value, struct debuginfo *info, uint64_t address)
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

static struct node *read_word(const struct value *value, struct debuginfo *info,
			      struct node *address, bool is_signed)
{
	return value_read(
		value_in_memory(*value, ctype_integer(info->abi->word_size, is_signed), address));
}

static struct node *read_slot(struct value *value, struct debuginfo *info, uint64_t slot,
			      bool is_signed)
{
	struct node *address = program_address(value, info, slot);

	return address ? read_word(value, info, address, is_signed) : NULL;
}

/* The program that is probed, or else the target's; or NULL. */
static struct debuginfo *likely_program(const struct value *value, struct session *session)
{
	struct debuginfo *program = value->probed;
	const char *path = NULL;

	if (program && program->kind == DEBUGINFO_PROGRAM && is_main_program(program))
		return program;
	if (first_target_process(session))
		error_free(path_of_process(first_target_process(session), &path));
	else if (session->options.command)
		error_free(path_of_command(session->options.command, &path));
	program = NULL;
	if (path)
		error_free(debuginfo_open_program(session, path, &program));
	return program;
}

/*
 * A library's variable may live elsewhere: in the program, by a copy relocation, or in an earlier
 * object that defines the same name. The library's GOT says where, if its code uses the variable.
 */
static struct node *bound_address(struct value *value, struct debuginfo *library,
				  const struct symbol *symbol, uint64_t address)
{
	relocation_list slots = relocations_of_type(library, library->abi->got_relocation),
			copies = { 0 };
	struct debuginfo *program;

	vector_each(slot, &slots) {
		if (slot->is_imported || address - slot->value >= slot->size)
			continue;

		struct node *start = read_slot(value, library, slot->address, false);

		return start ? tree_offset(start, address - slot->value) : NULL;
	}
	program = likely_program(value, library->session);
	if (program)
		copies = relocations_of_type(program, program->abi->copy_relocation);
	vector_each(copy, &copies)
		if (copy->symbol && !strcmp(copy->symbol, symbol->name))
			return program_address(value, program,
					       copy->address + address - symbol->address);
	return program_address(value, library, address);
}

struct node *imported_address(struct value *value, struct debuginfo *info, const char *name)
{
	relocation_list slots = relocations_of_type(info, info->abi->got_relocation);

	vector_each(slot, &slots)
		if (slot->is_imported && slot->symbol && !strcmp(slot->symbol, name))
			return read_slot(value, info, slot->address, false);
	return NULL;
}

/* The runtime finds a module's symbols by name, which two static variables may share. */
static const struct symbol *unique_symbol_beside(struct debuginfo *info,
						 const struct symbol *symbol)
{
	if (symbols_named(info, symbol->name).count == 1)
		return symbol;
	vector_each(other, symbols_of(info))
		if (other->section == symbol->section && other->size &&
		    symbols_named(info, other->name).count == 1)
			return other;
	return NULL;
}

struct node *relocated_address(struct value *value, struct debuginfo *info, uint64_t address)
{
	struct span span = value->span;
	const struct symbol *symbol;

	symbol = symbol_at(info, address, NULL);
	if (info->kind == DEBUGINFO_PROGRAM)
		return symbol && symbol->is_global && !symbol->is_function && !is_main_program(info)
			       ? bound_address(value, info, symbol, address)
			       : program_address(value, info, address);
	value->is_per_cpu = symbol && symbol->is_per_cpu;
	if (info->kind == DEBUGINFO_KERNEL)
		return kernel_address(value, info, address);
	symbol = symbol ? unique_symbol_beside(info, symbol) : NULL;
	if (!symbol)
		return fail_to_place(value, info);
	return tree_offset(node_call(span, "__module_symbol", 2, node_string(span, info->name),
				     node_string(span, symbol->name)),
			   address - symbol->address);
}

/* Where the main program's block starts, from the thread pointer. */
static uint64_t main_block_offset(const struct abi *abi, const GElf_Phdr *block)
{
	uint64_t mask = (block->p_align ?: 1) - 1;

	if (abi->tls_header_size)
		return abi->tls_header_size + ((block->p_vaddr - abi->tls_header_size) & mask);
	return -block->p_memsz - (-(block->p_vaddr + block->p_memsz) & mask);
}

/*
 * The best relocation of that type for finding the thread-local variable at `offset`. One that
 * names it follows its binding. One that names another variable may lead to another library.
 */
static const struct relocation *find_tls_slot(struct debuginfo *info, unsigned int type,
					      uint64_t offset)
{
	relocation_list slots = relocations_of_type(info, type);
	const struct relocation *best = NULL;

	vector_each(slot, &slots) {
		if (slot->is_imported)
			continue;
		if (slot->symbol && offset - slot->value < slot->size)
			return slot;
		if (!best || !slot->symbol)
			best = slot;
	}
	return best;
}

/* A slot with a module's number is followed by one with the offset of the symbol that it names. */
static struct node *address_by_module(struct value *value, struct debuginfo *info,
				      const struct relocation *slot, uint64_t offset)
{
	const struct abi *abi = info->abi;
	struct node *module = read_slot(value, info, slot->address, true), *block;
	struct node *thread = thread_pointer(value->span, abi);

	if (!module)
		return NULL;
	/* The list of blocks is the first word of a header that precedes them, and else the second.
	 */
	if (abi->tls_header_size)
		thread = tree_offset(thread, -(uint64_t)abi->word_size);
	block = node_call(value->span, "__thread_block", 3, thread, module,
			  node_number(value->span, abi->word_size));
	if (!slot->symbol || offset - slot->value >= slot->size)
		return tree_offset(block, offset);
	return tree_offset(
		node_binary(value->span, OP_ADD, block,
			    read_slot(value, info, slot->address + abi->word_size, true)),
		offset - slot->value);
}

struct node *thread_pointer(struct span span, const struct abi *abi)
{
	return node_call(span, "__user_register", 1, node_number(span, abi->thread_pointer));
}

/* The main program's block is next to the thread pointer; a library's is where its slots say. */
struct node *thread_local_address(struct value *value, struct debuginfo *info, uint64_t offset)
{
	const struct abi *abi = info->abi;
	struct span span = value->span;
	struct node *thread = thread_pointer(span, abi), *word;
	const struct relocation *slot;
	GElf_Phdr block;

	if (info->kind != DEBUGINFO_PROGRAM || !find_segment(info, PT_TLS, 0, &block))
		return fail_to_place(value, info);
	if (is_main_program(info))
		return tree_offset(thread, offset + main_block_offset(abi, &block));
	if ((slot = find_tls_slot(info, abi->tls_offset_relocation, offset))) {
		word = read_slot(value, info, slot->address, true);
		return word ? tree_offset(node_binary(span, OP_ADD, thread, word),
					  offset - slot->value)
			    : NULL;
	}
	if ((slot = find_tls_slot(info, abi->tls_module_relocation, offset)))
		return address_by_module(value, info, slot, offset);
	slot = find_tls_slot(info, abi->tls_descriptor_relocation, offset);
	if (!slot)
		return fail_to_place(value, info);
	/* A descriptor is a function and its argument, which tells of one variable. */
	word = read_slot(value, info, slot->address + abi->word_size, true);
	return word ? tree_offset(node_call(span, "__described_block", 3, thread, word,
					    node_number(span, (int64_t)slot->value)),
				  offset)
		    : NULL;
}

static bool starts_thread_local(struct debuginfo *info, uint64_t offset)
{
	vector_each(symbol, symbols_of(info))
		if (symbol->is_thread_local && symbol->address == offset)
			return true;
	return false;
}

/*
 * In split DWARF, gcc asks the linker for the variable's address and not for its offset. What it
 * gets depends on the linker.
 */
struct node *split_thread_local_address(struct value *value, struct debuginfo *info,
					uint64_t number)
{
	bool is_offset, is_address;
	GElf_Phdr block;

	if (!find_segment(info, PT_TLS, 0, &block))
		return fail_to_place(value, info);
	is_offset = number < block.p_memsz;
	is_address = number - block.p_vaddr < block.p_memsz;
	if (is_offset && is_address) {
		is_offset = starts_thread_local(info, number);
		is_address = starts_thread_local(info, number - block.p_vaddr);
	}
	if (is_offset == is_address)
		return fail_to_place(value, info);
	return thread_local_address(value, info, is_address ? number - block.p_vaddr : number);
}
