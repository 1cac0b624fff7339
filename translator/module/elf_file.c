// SPDX-License-Identifier: GPL-2.0-or-later
/* libelf does the work, and lays the file out anew when it is saved. */
#include "translator/module/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>

#include "lib/util/cleanup.h"

#define NEW_SECTION_ALIGNMENT 8

struct error *elf_file_open(struct elf_file *file, const char *path, bool for_editing)
{
	AUTO_CLOSE int fd = open(path, (for_editing ? O_RDWR : O_RDONLY) | O_CLOEXEC);

	if (fd < 0)
		return error_from_errno("cannot open '%s'", path);
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(fd, for_editing ? ELF_C_RDWR : ELF_C_READ_MMAP, NULL);

	if (elf_kind(elf) != ELF_K_ELF) {
		elf_end(elf);
		return error_new("'%s' is not an ELF file", path);
	}
	*file = (struct elf_file){ .path = path, .fd = take_fd(&fd), .elf = elf };
	return NULL;
}

void elf_file_close(struct elf_file *file)
{
	if (!file->elf)
		return;
	elf_end(take_pointer(file->elf));
	close(file->fd);
}

static Elf_Scn *find_section(Elf *elf, const char *name)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names) != 0)
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *found = gelf_getshdr(section, &header)
					    ? elf_strptr(elf, names, header.sh_name)
					    : NULL;

		if (found && strcmp(found, name) == 0)
			return section;
	}
	return NULL;
}

char *elf_file_section(struct elf_file *file, const char *name, size_t *size)
{
	Elf_Data *data = elf_getdata(find_section(file->elf, name), NULL);

	*size = data ? data->d_size : 0;
	return data ? data->d_buf : NULL;
}

/* Returns the name's offset in the table of section names, or 0. */
static size_t add_name(Elf *elf, const char *name)
{
	size_t index;
	Elf_Data *names = elf_getshdrstrndx(elf, &index) == 0
				  ? elf_getdata(elf_getscn(elf, index), NULL)
				  : NULL;

	if (!names)
		return 0;

	size_t offset = names->d_size;
	size_t size = strlen(name) + 1;
	char *longer = arena_alloc(offset + size);

	memcpy(mempcpy(longer, names->d_buf, offset), name, size);
	names->d_buf = longer;
	names->d_size += size;
	return offset;
}

static Elf_Data *add_section(Elf *elf, const char *name)
{
	GElf_Shdr header = {
		.sh_name = add_name(elf, name),
		.sh_type = SHT_PROGBITS,
		.sh_addralign = NEW_SECTION_ALIGNMENT,
	};
	Elf_Scn *section = header.sh_name != 0 ? elf_newscn(elf) : NULL;

	return section && gelf_update_shdr(section, &header) ? elf_newdata(section) : NULL;
}

void elf_file_set_section(struct elf_file *file, const char *name, const void *bytes, size_t size)
{
	Elf_Scn *section = find_section(file->elf, name);
	Elf_Data *data = section ? elf_getdata(section, NULL) : add_section(file->elf, name);

	if (!data) {
		file->has_failed = true;
		return;
	}
	data->d_buf = (void *)bytes;
	data->d_size = size;
}

struct error *elf_file_save(struct elf_file *file)
{
	/* Sections move, so each must be in memory before any is written. */
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		elf_getdata(section, NULL);
	elf_flagelf(file->elf, ELF_C_SET, ELF_F_DIRTY);
	if (file->has_failed || elf_update(file->elf, ELF_C_WRITE) < 0)
		return error_new("cannot write '%s': %s", file->path, elf_errmsg(-1));
	return NULL;
}

struct elf_symbols elf_file_symbols(struct elf_file *file)
{
	struct elf_symbols symbols = { 0 };
	Elf_Scn *section = find_section(file->elf, ".symtab");
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!table || !gelf_getshdr(section, &header))
		return symbols;
	for (int i = (int)header.sh_info; gelf_getsym(table, i, &symbol); i++) {
		const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
		string_list *list = &symbols.defined;

		if (symbol.st_shndx == SHN_UNDEF)
			list = GELF_ST_BIND(symbol.st_info) == STB_WEAK ? &symbols.optional
									: &symbols.needed;
		if (name && *name)
			vector_push(list, arena_strdup(name));
	}
	return symbols;
}

struct error *elf_file_read_symbols(const char *path, struct elf_symbols *symbols)
{
	AUTO_ELF_FILE struct elf_file file = { 0 };
	struct error *error = elf_file_open(&file, path, false);

	if (!error)
		*symbols = elf_file_symbols(&file);
	return error;
}
