/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds compilers for other machines than this one, whether or not their names have a version. */
#ifndef SPILE_BUILD_TOOLCHAIN_H
#define SPILE_BUILD_TOOLCHAIN_H

#include "translator/abi.h"
#include "translator/build/kernel.h"

/* Adds what make must be told to build for the session's kernel: these tools, and -B. */
struct error *toolchain_make_variables(const struct session *session, string_list *arguments);

/* Whether -B does more than to choose the tools. */
bool toolchain_is_customised(const struct options *options);

/* Starts a command that compiles programs for `abi`. */
struct error *toolchain_compiler(const struct session *session, const struct abi *abi,
				 string_list *command);

#endif
