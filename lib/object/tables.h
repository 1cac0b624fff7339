/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An object's unwind and symbol tables, loaded from the disk cache or compiled and then cached.
 * Each is one validated heap block of (*table)->size bytes, which the caller frees.
 */
#ifndef SPILE_OBJECT_TABLES_H
#define SPILE_OBJECT_TABLES_H

#include "lib/object/object.h"
#include "lib/util/cache.h"
#include "formats/symbol_table.h"
#include "formats/unwind_table.h"

/*
 * Fails for other machines' objects and for those that are neither programs nor libraries. One
 * without unwind data still gets a table, in which `described` is 0.
 */
struct error *object_unwind_table(struct object *object, struct sp_unwind_table **table);
struct error *object_symbol_table(struct object *object, bool demangled,
				  struct sp_symbol_table **table);

/* Hashes of each table's inputs. The second may wait for a debuginfod server. */
struct cache_key object_unwind_key(struct object *object);
struct cache_key object_symbols_key(struct object *object);

/* These bypass the cache. */
struct error *compile_unwind_table(struct object *object, struct sp_unwind_table **table);
struct error *compile_symbol_table(struct object *object, bool demangled,
				   struct sp_symbol_table **table);

#endif
