/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs of the kernel's own build system. */
#ifndef SPILE_BUILD_KBUILD_H
#define SPILE_BUILD_KBUILD_H

#include "translator/build/build.h"

/* A folder to build an external module in. Its path has nothing that make or a shell would mind. */
struct kbuild_folder {
	const char *path;
	bool is_outside; /* of the work folder, and so to be removed here */
};

#define AUTO_KBUILD_FOLDER __attribute__((cleanup(kbuild_folder_close)))

struct error *kbuild_folder_open(struct build *build, const char *name,
				 struct kbuild_folder *folder);
void kbuild_folder_close(struct kbuild_folder *folder);
/* Creates the folders in `name` too. */
struct error *kbuild_folder_write(const struct kbuild_folder *folder, const char *name,
				  const char *text);

struct error *kbuild_run(struct build *build, const struct kbuild_folder *folder);

/* Builds the script with the whole runtime, and appends the module's bytes. */
struct error *kbuild_module(struct build *build, struct buffer *module);

/* All of make's command line but the target. It is to run in the kernel's build folder. */
struct error *kbuild_command(const struct session *session, const char *folder,
			     string_list *arguments);

#endif
