/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The protocol between a module and staprun for backtraces. As in formats/protocol.h, a
 * released number or layout never changes its meaning.
 *
 * The module numbers each object (a mapped file, a vDSO, a process's generated code) when it first
 * sees it, and sends SP_RECORD_NEW_OBJECTS. staprun reads their descriptions from the module's
 * procfs directory, uploads tables, and answers each with SP_COMMAND_BIND_OBJECT.
 *
 * SP_RECORD_OBJECTS_GONE follows the last record that mentions those objects. Once staprun has
 * answered with SP_COMMAND_RELEASE_OBJECT, a number may be given to another.
 */
#ifndef SPILE_FORMATS_STACK_PROTOCOL_H
#define SPILE_FORMATS_STACK_PROTOCOL_H

#include "formats/frames.h"
#include "formats/protocol.h"

/*
 * Followed by the module's name. SP_NEW_OBJECTS_FILE in it describes the objects that were not
 * described before. A file named by an object's number gives its contents until it is bound; for
 * generated code, that is the process's perf map, and it stays.
 */
#define SP_OBJECT_DIR "/proc/spile."
#define SP_NEW_OBJECTS_FILE "new"

#define SP_FIRST_OBJECT 2 /* those below are the module's own, and never described */
#define SP_MAX_OBJECTS 65536
#define SP_PERF_MAP_LIMIT (128U << 20) /* bytes, of one and of all together */
#define SP_OBJECT_HEAD_SIZE 4096
#define SP_OBJECT_PATH_SIZE 4096

enum sp_object_kind {
	SP_OBJECT_FILE = 1,
	SP_OBJECT_VDSO,
	SP_OBJECT_GENERATED,
};

struct sp_object_description {
	sp_u32 number;
	sp_u32 kind;
	sp_u32 pid; /* of a process that mapped it, in the reader's namespace; or 0 */
	sp_u32 head_size;
	sp_u32 owner; /* the file's user ID */
	sp_u32 reserved;
	sp_u64 size;
	sp_long modified_seconds, modified_nanoseconds;
	char path[SP_OBJECT_PATH_SIZE];	 /* as that process sees it */
	sp_u8 head[SP_OBJECT_HEAD_SIZE]; /* its first bytes */
};

enum sp_stack_record_type {
	SP_RECORD_NEW_OBJECTS = SP_RECORD_STACKS,
	SP_RECORD_USER_FRAME,	/* struct sp_user_frame */
	SP_RECORD_KERNEL_FRAME, /* struct sp_kernel_frame */
	SP_RECORD_NAMES_WANTED, /* the sp_u32 number of generated code that lacked a name */
	SP_RECORD_OBJECTS_GONE, /* their sp_u32 numbers */
	SP_RECORD_SCRIPT_FRAME, /* struct sp_script_frame_record; only for --json */
};

#define SP_PRINTED_EXACT 0x1	/* an instruction's own address, not a return address */
#define SP_PRINTED_GUESSED 0x2	/* found through a frame pointer */
#define SP_PRINTED_JSON 0x4	/* for --json; SP_RECORD_STACK_END follows the last frame */
#define SP_PRINTED_NO_LINES 0x8 /* a kernel frame that is sent only for --json */

struct sp_user_frame {
	sp_u64 address;
	sp_u64 offset; /* in the object's file */
	sp_u32 object; /* 0 if it lies in none */
	sp_u16 flags;
	sp_u16 style; /* enum sp_frame_style */
};

/* A kernel frame for SP_STYLE_FILELINE. The module prints the other styles itself. */
struct sp_kernel_frame {
	sp_u64 address;
	sp_u64 anchor;	     /* the address of SP_KERNEL_ANCHOR */
	sp_u32 offset, size; /* in and of its function */
	sp_u32 flags;
	sp_u32 reserved;
	char names[]; /* the function's and the module's, each NUL-terminated */
};

struct sp_script_frame_record {
	sp_u64 address;
	sp_u32 line;
	sp_u32 slot;  /* in a profile; else 0 */
	char names[]; /* the language's, the function's and the file's, each NUL-terminated */
};

/* The function by which staprun learns how far the kernel was moved at boot. */
#define SP_KERNEL_ANCHOR sprint_symbol

enum sp_stack_command_type {
	SP_COMMAND_CONFIGURE_STACKS = SP_COMMAND_STACKS, /* struct sp_stack_configuration */
	SP_COMMAND_REGISTER_FILE,			 /* a path; see SP_PRELOAD_HINT */
	SP_COMMAND_TABLE_PART,				 /* struct sp_table_part */
	SP_COMMAND_BIND_OBJECT,				 /* struct sp_object_binding */
	SP_COMMAND_RELEASE_OBJECT,			 /* its sp_u32 number */
};

/*
 * SP_COMMAND_REGISTER_FILE preloads a file, if it exists. An empty path serves as a heartbeat. If
 * this byte follows the path's NUL, the file is wanted only by a module that stalls bystanders.
 */
#define SP_PRELOAD_HINT 'h'

#define SP_STACKS_USER 0x1  /* the script takes user stacks, or names user addresses */
#define SP_STACKS_NAMES 0x2 /* it calls functions that return names */

struct sp_stack_configuration {
	sp_u64 table_memory; /* bytes */
	sp_u32 flags;
	sp_u32 frontend_pid; /* never made to wait for itself; 0 if it runs elsewhere */
};

enum sp_table_kind {
	SP_TABLE_UNWIND,      /* formats/unwind_table.h */
	SP_TABLE_SYMBOLS,     /* formats/symbol_table.h */
	SP_TABLE_LINES,	      /* formats/line_table.h */
	SP_TABLE_INTERPRETER, /* formats/interpreter_table.h; only with SP_CAP_SCRIPT_FRAMES */
	SP_TABLE_KINDS,
};

/*
 * Tables are numbered from 1 and sent in order. One is freed with the last object bound to it.
 */
struct sp_table_part {
	sp_u32 number;
	sp_u32 kind;
	sp_u32 size; /* of the whole table */
	sp_u32 offset;
	char bytes[];
};

enum sp_object_verdict {
	SP_VERDICT_LOADED,
	SP_VERDICT_NOT_EMBEDDED, /* and on-demand loading is off */
	SP_VERDICT_UNUSABLE,
	SP_VERDICT_NOT_ELF, /* so its code is walked and named as generated code */
};

/*
 * The number under which the kernel's line table is bound. Its offsets are from the anchor. Modules
 * lie below the kernel in it, and a symbol table places their functions, named "MODULE:FUNCTION".
 */
#define SP_KERNEL_OBJECT 0
#define SP_KERNEL_ANCHOR_OFFSET 0x80000000U

/* Generated code may lie anywhere. Its symbols' offsets count through these ranges, end to end. */
#define SP_CODE_WINDOWS 16
#define SP_CODE_WINDOW_SIZE (1ULL << 28)

struct sp_code_windows {
	sp_u64 count;
	sp_u64 starts[SP_CODE_WINDOWS];
};

/* Beyond every symbol if no window holds the address. */
static inline sp_u64 sp_offset_in_windows(const struct sp_code_windows *windows, sp_u64 address)
{
	for (sp_u64 i = windows->count; i--;)
		if (address - windows->starts[i] < SP_CODE_WINDOW_SIZE)
			return i * SP_CODE_WINDOW_SIZE + (address - windows->starts[i]);
	return ~0ULL;
}

struct sp_object_binding {
	sp_u32 object;
	sp_u32 verdict;
	sp_u32 tables[SP_TABLE_KINDS];	/* 0 for none */
	struct sp_code_windows windows; /* for generated code */
};

/* Info entries: -DMAXTABLEMEMORY in kilobytes, and where the kernel was unpacked. */
#define SP_TABLE_MEMORY_KEY "table_memory"
#define SP_KERNEL_ROOT_KEY "kernel_root"
#define SP_LINES_MODULE_KEY "lines_module" /* one for each module whose lines are wanted */

/*
 * A section that staprun reads and the kernel does not keep: an sp_embedded_header, and for each
 * object an sp_embedded_object followed by its parts, in order and without padding.
 */
#define SP_EMBEDDED_SECTION ".spile.objects"
#define SP_EMBEDDED_VERSION 1

struct sp_embedded_header {
	sp_u32 version;
	sp_u32 count;
};

enum sp_embedded_part {
	SP_PART_PATH,	  /* with its NUL */
	SP_PART_IDENTITY, /* the build ID, or else a digest of the whole file */
	SP_PART_UNWIND,
	SP_PART_SYMBOLS, /* not demangled */
	SP_PARTS,
};

struct sp_embedded_object {
	sp_u64 build_id_offset; /* in the file; 0 if it has none */
	sp_u32 sizes[SP_PARTS];
};

#endif
