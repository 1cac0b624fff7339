/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs of the kernel's own build system. */
#ifndef SPILE_MODULE_KBUILD_H
#define SPILE_MODULE_KBUILD_H

#include "translator/module/build.h"

/* A folder to build an external module in. Its path has nothing that make or a shell would mind. */
struct kbuild_folder {
	const char *path;
	bool is_outside; /* of the work folder, and so to be removed here */
};

#define AUTO_KBUILD_FOLDER __attribute__((cleanup(kbuild_folder_close)))

/* Makes the folder, with `makefile` as its Kbuild. */
struct error *kbuild_folder_open(struct build *build, const char *makefile,
				 struct kbuild_folder *folder);
void kbuild_folder_close(struct kbuild_folder *folder);

/* Makes the modules with more make variables, and appends what make printed to `log`. */
struct error *kbuild_run(struct build *build, const struct kbuild_folder *folder,
			 string_list variables, struct buffer *log);

/* Has kbuild run modpost on `object`, which is a whole module's code, and link the result. */
struct error *kbuild_finish_module(struct build *build, const char *object, struct buffer *module);

#endif
