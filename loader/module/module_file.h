/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A stored module, read and checked before it is loaded. */
#ifndef SPILE_LOADER_MODULE_MODULE_FILE_H
#define SPILE_LOADER_MODULE_MODULE_FILE_H

#include "formats/capabilities.h"
#include "lib/util/buffer.h"
#include "lib/util/error.h"

struct module_file {
	const char *path;
	struct buffer image;
	const char *name;
	struct Elf *elf;
};

/* module_file_close() follows, even after an error. */
struct error *module_file_open(struct module_file *module, const char *path);
void module_file_close(struct module_file *module);

/* A section's bytes inside module->image, or NULL. */
const void *module_file_section(const struct module_file *module, const char *name, size_t *size);

/* The value of the next `key` entry of SP_INFO_SECTION after `previous`, which may be NULL. */
const char *module_file_info(const struct module_file *module, const char *key,
			     const char *previous);

bool module_needs(const struct module_file *module, enum sp_capability capability);

#endif
