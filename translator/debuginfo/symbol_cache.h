/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps a kernel's sorted symbols, which take longer to read than a small script to translate. */
#ifndef SPILE_DEBUGINFO_SYMBOL_CACHE_H
#define SPILE_DEBUGINFO_SYMBOL_CACHE_H

#include "lib/util/cache.h"
#include "translator/debuginfo/symbols.h"

bool symbols_load(const struct cache_key *key, symbol_list *list); /* false on a miss */
void symbols_store(const struct cache_key *key, const symbol_list *list);

#endif
