/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Links a script with the parts of the runtime that it needs. */
#ifndef SPILE_MODULE_LINK_H
#define SPILE_MODULE_LINK_H

#include "translator/module/build.h"

/* Learns the runtime's sources and kbuild's commands. */
struct error *link_prepare(struct build *build);

/* Appends the module's bytes. */
struct error *link_module(struct build *build, const char *script_object, struct buffer *module);

#endif
