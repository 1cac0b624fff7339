/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An ELF file and its debug information. One thread at a time may use an object; different objects
 * are independent. What these functions return lives until object_close().
 *
 * An "address" is one that the file was linked at, as nm prints it; an "offset" is a file offset.
 */
#ifndef SPILE_OBJECT_OBJECT_H
#define SPILE_OBJECT_OBJECT_H

#include <elfutils/libdwfl.h>
#include <stdint.h>

#include "lib/util/error.h"

struct object;

struct build_id {
	const uint8_t *bytes;
	size_t size;	  /* 0 if the object has none */
	uint64_t offset;  /* of the bytes in the file */
	const char *text; /* in hexadecimal; "" if it has none */
};

#define AUTO_OBJECT __attribute__((cleanup(object_cleanup)))

struct error *object_open(const char *path, struct object **object);
/* `name` is for messages and for finding debug files. The caller keeps `fd`, or `bytes`. */
struct error *object_open_fd(int fd, const char *name, struct object **result);
struct error *object_open_memory(const void *bytes, size_t size, const char *name,
				 struct object **object);
void object_close(struct object *object); /* accepts NULL */
void object_cleanup(struct object **object);

const char *object_name(const struct object *object); /* the path or name it was opened by */
Elf *object_elf(const struct object *object);
const GElf_Ehdr *object_header(const struct object *object);
const struct build_id *object_build_id(const struct object *object);

/* The section of that name, or NULL. `header` may be NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name, GElf_Shdr *header);

/* False if no loaded segment has file contents there. */
bool object_address_to_offset(const struct object *object, uint64_t address, uint64_t *offset);
bool object_offset_to_address(const struct object *object, uint64_t offset, uint64_t *address);

/* The file's bytes at an address, and how many follow in that segment. NULL if there are none. */
const uint8_t *object_bytes_at(const struct object *object, uint64_t address, size_t *available);

/*
 * The object as the only module of a Dwfl. Programs and libraries are at their link addresses; a
 * kernel module is laid out and relocated by libdwfl. libdwfl's symbol functions use the best of
 * .symtab, the separate debug file, MiniDebugInfo and .dynsym.
 *
 * Debug files are searched for by build ID, by debug link (under $SYSTEMTAP_DEBUGINFO_PATH, or
 * beside the object, in .debug and in /usr/lib/debug) and on $DEBUGINFOD_URLS. A file from another
 * build is rejected.
 */
Dwfl_Module *object_module(const struct object *object);

/* NULL if there is none. DWARF addresses plus *bias are the module's. */
Dwarf *object_dwarf(struct object *object, Dwarf_Addr *bias);

/* Each returns a descriptor or -1, and parses nothing. The first opens only regular ELF files. */
int debug_file_open(const char *path);
int debug_file_download(const void *build_id, size_t size);
/* Overrides those two functions, for a sandboxed process that cannot open files itself. */
void debug_files_delegate(int (*open_file)(const char *path),
			  int (*download_file)(const void *build_id, size_t size));

/* A debug file that was rejected because it is from another build, or NULL. For hints. */
const char *object_rejected_debug_file(const struct object *object);

#endif
