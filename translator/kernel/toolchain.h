/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds compilers for other machines than this one, whether or not their names have a version. */
#ifndef SPILE_KERNEL_TOOLCHAIN_H
#define SPILE_KERNEL_TOOLCHAIN_H

#include "translator/abi.h"
#include "translator/kernel/kernel.h"

/* All of make's command line but the target. It is to run in the kernel's build folder. */
struct error *kbuild_command(const struct session *session, const char *folder,
			     string_list *arguments);

/* Whether -B does more than to choose the tools. */
bool toolchain_is_customised(const struct options *options);

/* Starts a command that compiles programs for `abi`. */
struct error *toolchain_compiler(const struct session *session, const struct abi *abi,
				 string_list *command);

#endif
