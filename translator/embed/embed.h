/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unwind and symbol tables that are embedded in the module. */
#ifndef SPILE_EMBED_EMBED_H
#define SPILE_EMBED_EMBED_H

#include "translator/module/module.h"

/*
 * Adds to `module` the tables of every -d object and, if it takes stacks, of the probed objects,
 * the -c command and the libraries that they link. False after reporting errors.
 */
bool embed_objects(struct session *session, const string_list *probed_objects,
		   struct module_source *module);

#endif
