/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An object's source lines by file offset: one relocation-free block, aligned to 4. */
#ifndef SPILE_FORMATS_LINE_TABLE_H
#define SPILE_FORMATS_LINE_TABLE_H

#include "formats/types.h"

#define SP_LINES_MAGIC 0x4e4c5053 /* "SPLN" */
#define SP_LINES_VERSION 1

/* A row applies up to the start of the next. */
struct sp_line {
	sp_u32 start;
	sp_u32 line; /* 0 where nothing is known */
	sp_u32 file; /* the offset of its NUL-terminated name from the table's start */
};

struct sp_line_table {
	sp_u32 magic;
	sp_u32 version;
	sp_u32 size; /* of the whole table */
	sp_u32 count;
	struct sp_line rows[]; /* followed by the names */
};

/* NULL if the `size` bytes are a table that is safe to use, else what is wrong with them. */
const char *sp_line_table_check(const void *bytes, sp_size size);

/* NULL if the line is not known. */
const struct sp_line *sp_line_table_find(const struct sp_line_table *table, sp_u64 offset);

#endif
