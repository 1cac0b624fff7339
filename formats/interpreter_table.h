/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What staprun tells the module about an object that holds an interpreter: which one it is, where
 * its loop lies, and the layout that its walker needs. One relocation-free block, aligned to 8.
 * runtime/core/interpreters/walker.h says how to add an interpreter.
 */
#ifndef SPILE_FORMATS_INTERPRETER_TABLE_H
#define SPILE_FORMATS_INTERPRETER_TABLE_H

#include "formats/types.h"

/*
 * ROW(number, name, language, title). Modules store the numbers, so none ever changes. `name`
 * gives sp_NAME_walker and NAME_recognizer. Frames show `language`, and warnings `title`.
 */
#define SP_INTERPRETERS(ROW)                                                                       \
	ROW(1, python, "python", "CPython")                                                        \
	ROW(2, luajit, "lua", "LuaJIT")                                                            \
	ROW(3, lua, "lua", "Lua")                                                                  \
	ROW(4, perl, "perl", "Perl")                                                               \
	ROW(5, ruby, "ruby", "Ruby")                                                               \
	ROW(6, php, "php", "PHP")                                                                  \
	ROW(7, hotspot, "java", "HotSpot")                                                         \
	ROW(8, v8, "javascript", "V8")

#define SP_INTERPRETER_NUMBERS 16 /* every number is below this */

#define SP_INTERPRETER_MAGIC 0x4e495053 /* "SPIN" */
#define SP_INTERPRETER_VERSION 1
#define SP_INTERPRETER_SEGMENTS 4
#define SP_INTERPRETER_LOOPS 8

enum sp_interpreter_flag {
	/* Its generated code keeps no frame pointer, so following that may skip callers. */
	SP_INTERPRETER_OMITS_FRAME_POINTER = 1,
	SP_INTERPRETER_UNWIND_ONLY = 2, /* staprun wants no script frames */
};

/* A variable of the interpreter's, for a layout. Zero-filled if there is none. */
struct sp_interpreter_symbol {
	sp_u64 address; /* as linked */
	/* That is its GOT slot, since a program may have taken the variable over by a relocation.
	 */
	sp_u64 is_indirect;
};

struct sp_interpreter_table {
	sp_u32 magic;
	sp_u32 version;
	sp_u32 size;	    /* of the whole table */
	sp_u32 interpreter; /* its number */
	char release[28];   /* such as "3.11.2", or empty */
	sp_u32 flags;
	/* Empty, or why it cannot be walked, as a clause: "its version is unknown". */
	char refusal[96];
	/* The executable segments, from which the module finds where the object was loaded. */
	struct sp_interpreter_segment {
		sp_u32 offset, size; /* in the file; unused entries have size 0 */
		sp_u64 address;
	} segments[SP_INTERPRETER_SEGMENTS];
	/* The parts of the function that runs scripts. A stack through it must have script frames.
	 */
	struct sp_interpreter_loop {
		sp_u32 offset, size; /* likewise; the used entries come first */
	} loops[SP_INTERPRETER_LOOPS];
	/* A struct from formats/interpreters/. Once released, it only grows at its end. */
	sp_u64 layout[];
};

/* NULL if the `size` bytes are a table that is safe to use, else what is wrong with them. */
const char *sp_interpreter_table_check(const void *bytes, sp_size size);

/* These give NULL for a number that this build does not know. */
const char *sp_interpreter_language(sp_u32 interpreter);
const char *sp_interpreter_title(sp_u32 interpreter);

#endif
