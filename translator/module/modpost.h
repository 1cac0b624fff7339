/* SPDX-License-Identifier: GPL-2.0-or-later */
/* modpost's work on a linked module: symbol versions, dependencies and namespaces. */
#ifndef SPILE_MODULE_MODPOST_H
#define SPILE_MODULE_MODPOST_H

#include "translator/module/build.h"
#include "translator/module/elf_file.h"

#define MODINFO_SECTION ".modinfo"

/* Why the kernel's own modpost must do it instead, or NULL. Needs exports_load(). */
const char *modpost_fallback_reason(struct build *build);

/* Edits a module that was linked with the base object. */
struct error *modpost_record_imports(const struct build *build, const char *path);

/* Appends the entries of a .modinfo section, except those that start with `prefix`. */
void modinfo_copy_without(struct buffer *copy, const char *entries, size_t size,
			  const char *prefix);

#endif
