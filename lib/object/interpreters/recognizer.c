// SPDX-License-Identifier: GPL-2.0-or-later
/* What recognisers share: finding variables and functions in a stripped object. */
#include "lib/object/interpreters/recognizer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/disasm/disasm.h"
#include "lib/object/machine.h"

static bool find_in_section(Elf *elf, const char *section, const char *name, GElf_Sym *symbol)
{
	GElf_Shdr header;
	Elf_Data *data = elf_data_named(elf, section, &header);
	Elf_Data *names = data ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) : NULL;
	const size_t size = strlen(name) + 1;

	if (!names || !names->d_buf || names->d_size < size)
		return false;
	for (int i = 0; gelf_getsym(data, i, symbol); i++)
		if (symbol->st_shndx != SHN_UNDEF && symbol->st_name <= names->d_size - size &&
		    !memcmp((const char *)names->d_buf + symbol->st_name, name, size))
			return true;
	return false;
}

bool find_symbol(const struct object *object, const char *name, GElf_Sym *symbol)
{
	GElf_Sym unwanted;

	return find_in_section(object->elf, ".dynsym", name, symbol ?: &unwanted) ||
	       find_in_section(object->elf, ".symtab", name, symbol ?: &unwanted);
}

struct slot_search {
	const char *name;
	GElf_Shdr got;
	struct sp_interpreter_symbol *variable;
};

static void note_slot(void *context, uint64_t address, const char *name, uint64_t addend)
{
	const struct slot_search *search = context;

	if (name && !addend && address - search->got.sh_addr < search->got.sh_size &&
	    !strcmp(name, search->name))
		*search->variable = (struct sp_interpreter_symbol){ address, true };
}

bool find_variable(const struct object *object, const char *name,
		   struct sp_interpreter_symbol *variable)
{
	struct slot_search search = { .name = name, .variable = variable };
	GElf_Sym symbol;

	if (!find_symbol(object, name, &symbol))
		return false;
	*variable = (struct sp_interpreter_symbol){ symbol.st_value, false };
	if (elf_section_named(object->elf, ".got", &search.got))
		each_dynamic_relocation(object, note_slot, &search);
	return true;
}

uint64_t initial_value(const struct object *object, const char *name, size_t offset, unsigned size)
{
	GElf_Sym symbol;
	size_t available;
	const uint8_t *bytes =
		find_symbol(object, name, &symbol)
			? object_bytes_at(object, symbol.st_value + offset, &available)
			: NULL;

	return bytes ? cursor_unsigned(&(struct cursor){ bytes, bytes + available, false }, size)
		     : 0;
}

const char *find_text(const struct object *object, const char *text, size_t *left)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_data_named(object->elf, ".rodata", &header);
	const char *found =
		data && data->d_buf ? memmem(data->d_buf, data->d_size, text, strlen(text)) : NULL;

	*left = found ? (const char *)data->d_buf + data->d_size - found : 0;
	return found;
}

fde_list list_functions(const struct object *object)
{
	struct cfi_section section = { object->header.e_ident, .is_eh_frame = true };
	GElf_Shdr header;
	Elf_Scn *named = elf_section_named(object->elf, ".eh_frame", &header);

	section.data = named ? elf_rawdata(named, NULL) : NULL;
	if (!section.data || !section.data->d_buf)
		return (fde_list){ 0 };
	section.address = header.sh_addr;
	return list_fdes(&section);
}

const struct fde *function_at(const fde_list *functions, uint64_t address)
{
	const size_t count = array_count_up_to(functions, start, address);

	return count && address < functions->items[count - 1].end ? &functions->items[count - 1]
								  : NULL;
}

bool find_function(const struct object *object, uint64_t address, uint64_t *start, uint64_t *end)
{
	fde_list functions = list_functions(object);
	const struct fde *function = function_at(&functions, address);
	const bool is_found = function;

	if (function) {
		*start = function->start;
		*end = function->end;
	}
	free(functions.items);
	return is_found;
}

static void add_part(struct recognition *found, uint64_t address, uint64_t size)
{
	struct sp_interpreter_loop *loops = found->table->loops;
	uint64_t offset;

	if (!object_address_to_offset(found->object, address, &offset))
		return;
	for (size_t i = 0; i < SP_INTERPRETER_LOOPS; i++) {
		if (!loops[i].size)
			loops[i] = (struct sp_interpreter_loop){ offset, size };
		if (offset - loops[i].offset < loops[i].size)
			return;
	}
}

/*
 * A part that was split off, such as NAME.cold, has no symbol once it is stripped. It has an FDE of
 * its own, and the function jumps into the middle of that, as no tail call does.
 */
void add_loop(struct recognition *found, uint64_t address, uint64_t size)
{
	AUTO_DISASSEMBLER struct disassembler *disassembler = disassembler_open(found->machine);
	fde_list functions = list_functions(found->object);
	size_t available;
	const uint8_t *code = object_bytes_at(found->object, address, &available);
	struct instruction instruction;

	add_part(found, address, size);
	for (size_t at = 0;
	     disassembler && code && at < size && at < available &&
	     disassemble(disassembler, code + at, available - at, address + at, &instruction);
	     at += instruction.length) {
		const struct fde *part = instruction.flow == FLOW_JUMP &&
							 !instruction.is_indirect &&
							 instruction.target - address >= size
						 ? function_at(&functions, instruction.target)
						 : NULL;

		if (part && part->start != instruction.target)
			add_part(found, part->start, part->end - part->start);
	}
	free(functions.items);
}

void set_release(struct recognition *found, const char *format, ...)
{
	char *release = found->table->release;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(release, sizeof(found->table->release), format, arguments);
	va_end(arguments);
	for (; *release; release++)
		if (*release < ' ' || *release > '~')
			*release = '?';
}

bool refuse(struct recognition *found, const char *reason)
{
	snprintf(found->table->refusal, sizeof(found->table->refusal), "%s", reason);
	return true;
}
