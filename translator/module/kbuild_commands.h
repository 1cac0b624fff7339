/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How this kernel's modules are compiled and linked. */
#ifndef SPILE_MODULE_KBUILD_COMMANDS_H
#define SPILE_MODULE_KBUILD_COMMANDS_H

#include "translator/module/build.h"

/* Fills build->commands from the cache, or by having kbuild build a stub. */
struct error *kbuild_commands_load(struct build *build);

#endif
