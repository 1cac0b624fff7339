/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading and editing the relocatable ELF files that a build makes. */
#ifndef SPILE_MODULE_ELF_FILE_H
#define SPILE_MODULE_ELF_FILE_H

#include <libelf.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"
#include "lib/util/vector.h"

struct elf_file {
	const char *path;
	int fd;
	Elf *elf;
	bool has_failed; /* an edit did, and elf_file_save() will say so */
};

#define AUTO_ELF_FILE __attribute__((cleanup(elf_file_close)))

/* The global symbols. */
struct elf_symbols {
	string_list defined;
	string_list needed;
	string_list optional; /* undefined and weak */
};

struct error *elf_file_open(struct elf_file *file, const char *path, bool for_editing);
void elf_file_close(struct elf_file *file);

/* NULL if there is no such section. When editing, changes to the bytes are saved. */
char *elf_file_section(struct elf_file *file, const char *name, size_t *size);

/* Replaces or adds a section. A new one is not loaded. `bytes` must last until the save. */
void elf_file_set_section(struct elf_file *file, const char *name, const void *bytes, size_t size);
struct error *elf_file_save(struct elf_file *file);

struct elf_symbols elf_file_symbols(struct elf_file *file);
struct error *elf_file_read_symbols(const char *path, struct elf_symbols *symbols);

#endif
