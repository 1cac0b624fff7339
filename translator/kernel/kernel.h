/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel that a script is built for. It need not be the one that is running. */
#ifndef SPILE_KERNEL_KERNEL_H
#define SPILE_KERNEL_KERNEL_H

#include "lib/util/buffer.h"
#include "lib/util/cache.h"
#include "lib/util/error.h"
#include "lib/util/name_table.h"
#include "translator/architecture.h"
#include "translator/session.h"

struct kernel {
	const char *release;
	const struct architecture *architecture;
	const char *build_dir; /* the headers, which may be missing until pass 4 */
	const char *modules_dir;
	const char *root; /* where its packages were unpacked, or "" if they are installed */
	bool is_running;

	/* Filled on first use, by the functions below. */
	struct buffer config;
	struct name_table known_options;
	const char *image;
	string_list module_names;
	struct name_table module_paths;
	struct target_debuginfo *debuginfo; /* private to translator/debuginfo */
};

/* Chooses by -a, -r, --vm or uname, and sets session->kernel. Reads no more than it must. */
struct error *kernel_select(struct session *session);

/* The value of a CONFIG_ option, or "" if it is unset. */
const char *kernel_config(struct kernel *kernel, const char *option);

/* Adds what tells this kernel from any other, or from itself after an upgrade. */
void kernel_add_to_key(struct kernel *kernel, struct cache_key *key);
/* The same without the boot ID, for what is made from its headers alone. */
void kernel_add_files_to_key(struct kernel *kernel, struct cache_key *key);

/* The path of the decompressed ELF image, which has .BTF and .notes but no symbols. Cached. */
struct error *kernel_image(struct kernel *kernel, const char **path);

/* The file that the kernel boots from, or NULL. */
const char *kernel_boot_file(const struct kernel *kernel);

/* In hex, or NULL if neither the image nor the running kernel can tell. */
const char *kernel_build_id(struct kernel *kernel);

/* Fails if the kernel is older than the oldest that the runtime supports. */
struct error *kernel_check_version(const struct kernel *kernel);

/* Fails, with the remedy, unless modules can be built against build_dir. */
struct error *kernel_check_headers(const struct kernel *kernel);

/* The path of a module's ELF file, decompressed if need be. */
struct error *kernel_module_file(struct kernel *kernel, const char *name, const char **path);

/* The names of the modules that are installed for it, sorted, with "_" for "-". */
string_list kernel_module_names(struct kernel *kernel);

bool kernel_has_built_in(const struct kernel *kernel, const char *module);

/* A copy of a module's name as the kernel spells it. */
char *canonical_module_name(const char *name);

#endif
