/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tests of lib/object share: a scratch folder, binutils, and seeded random numbers. */
#ifndef SPILE_TESTSUITE_OBJECT_FILES_H
#define SPILE_TESTSUITE_OBJECT_FILES_H

#include "lib/object/tables.h"

/*
 * The path of a file in a folder that lasts as long as the test program. The folder also holds
 * the cache, and its "debug" is searched for debug files. Call it before opening any object.
 */
const char *scratch_path(const char *name);

/* Runs a shell command in that folder, with $SAMPLES absolute, and gives its output. */
const char *scratch_run(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends the test program if it cannot be opened. */
struct object *must_open(const char *path);

/* The file offset of a symbol, by nm. */
uint64_t offset_by_nm(const char *path, const char *symbol);

/* "" if no symbol covers the offset. */
const char *name_at(const char *path, uint64_t offset);

uint64_t seeded_random(void);

#endif
