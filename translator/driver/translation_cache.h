/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Spares an unchanged script passes 2 and 3. Only a translation that read nothing but the script,
 * the library and the kernel is kept, as the files behind a program's name are too many to watch.
 */
#ifndef SPILE_DRIVER_TRANSLATION_CACHE_H
#define SPILE_DRIVER_TRANSLATION_CACHE_H

#include "lib/util/cache.h"
#include "translator/module/module.h"
#include "translator/syntax/ast.h"

struct cache_key translation_key(struct session *session, const script_list *scripts);

/* Fills all of `module` but its sections. False on a miss. */
bool translation_load(const struct cache_key *key, struct module_source *module);
void translation_store(const struct cache_key *key, const struct module_source *module);

#endif
