/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A frame with its names, and every form of text that it has. The module and staprun each look up
 * the names that they have, by the kind of frame, and both format them here.
 */
#ifndef SPILE_FORMATS_FRAMES_H
#define SPILE_FORMATS_FRAMES_H

#include "formats/symbol_table.h"

enum sp_frame_kind {
	SP_KIND_UNKNOWN,   /* a user address that lies in no object */
	SP_KIND_KERNEL,	   /* named by kallsyms */
	SP_KIND_NATIVE,	   /* in an ELF file or a vDSO; named by its symbol table */
	SP_KIND_GENERATED, /* named by the process's perf map */
	SP_KIND_SCRIPT,	   /* an interpreted function; its object is its language */
};

struct sp_named_frame {
	enum sp_frame_kind kind;
	sp_u64 address;
	const char *function; /* or NULL */
	const char *object;   /* a path, a module's name or "kernel"; or NULL */
	sp_u64 offset;	      /* in the function; without one, in the object */
	sp_u64 size;	      /* of the function */
	const char *file;     /* of the source; or NULL */
	sp_u32 line;
	bool is_exact;	 /* the address is an instruction's own, not a return address */
	bool is_guessed; /* it was found through a frame pointer */
	bool is_inlined; /* `function` was inlined at the address, and has no offset or size */
};

/* The first three are stored in modules, so their numbers never change. */
enum sp_frame_style {
	/* Lines of a stack, each with a newline. */
	SP_STYLE_FULL,	   /* " 0xADDRESS : name+0xOFFSET/0xSIZE [/path]" */
	SP_STYLE_BRIEF,	   /* "name+0xOFFSET" */
	SP_STYLE_FILELINE, /* as SP_STYLE_FULL, with " at file:line" before the path */
	SP_STYLE_SHORT,	   /* "name+0xOFFSET [file]" */
	/* Single values. */
	SP_STYLE_SYMNAME, /* "name", or the address */
	SP_STYLE_SYMDATA, /* "name+0xOFFSET/0xSIZE [/path]" */
	SP_STYLE_PROFILE, /* "name", or "[file]", so that the samples of unnamed code add up */
	SP_STYLE_FILE,	  /* the source file, or nothing */
};

struct sp_text_sink {
	void (*write)(void *target, const char *bytes, sp_size size);
	void *target;
};

void sp_format_frame(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
		     enum sp_frame_style style);

/* A script frame as a line of python3_print_backtrace(): "#N    name at file:line". */
void sp_format_numbered_frame(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
			      sp_u32 number);

/* The last line of a truncated stack. It avoids "+", ";" and " : ", where flame graphs split. */
void sp_format_truncation(const struct sp_text_sink *sink, const char *cause,
			  enum sp_frame_style style);
#define SP_TRUNCATION_LINE_MAX 40

/* A return address belongs to the call before it, which may be its function's last instruction. */
static inline sp_u64 sp_frame_lookup_address(sp_u64 address, bool is_exact)
{
	return address - !is_exact;
}

/*
 * Sets the frame's function, offset and size from the symbol at `offset` in `table`, which may be
 * NULL. False if there is none.
 */
bool sp_name_from_symbols(struct sp_named_frame *frame, const struct sp_symbol_table *table,
			  sp_u64 offset);

#endif
