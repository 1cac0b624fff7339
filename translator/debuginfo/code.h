/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds functions, statements, labels and callees in an object's code. Each result is a
 * struct code_place: an address with its function and source line, from which a probe site is made.
 */
#ifndef SPILE_DEBUGINFO_CODE_H
#define SPILE_DEBUGINFO_CODE_H

#include <elfutils/libdw.h>

#include "translator/debuginfo/debuginfo.h"

struct line_range {
	int first, last;
};

/* "NAME", "NAME@FILE" or "NAME@FILE:LINES", with globs. LINES is "*" or like "7,10-12". */
struct code_pattern {
	const char *function;
	const char *file;		 /* or NULL */
	VECTOR(struct line_range) lines; /* empty if none were given */
	bool lines_are_relative;	 /* "+LINES": counted from the function's declaration */
};

struct code_place {
	struct debuginfo *info;
	const char *function;	    /* as in the source, with no C++ scope or clone suffix */
	const char *qualified_name; /* with its C++ scope */
	const char *file;	    /* NULL without DWARF */
	int line;		    /* of the function's declaration, or of the statement */
	const char *label;	    /* from code_find_labels(), else NULL */

	uint64_t address;   /* 0 if only BTF knows the function: probe it by `symbol` */
	const char *symbol; /* the ELF symbol that holds it, such as "f.isra.0"; or NULL */
	uint64_t offset;    /* from that symbol */

	bool is_entry;	  /* the first instruction of an out-of-line function */
	bool is_inlined;  /* in an inlined instance of `function` */
	bool is_exported; /* it has external linkage */
	bool is_clone;	  /* of a copy whose arguments the compiler may have changed */
	bool has_frame;	  /* past a prologue that has set up the frame pointer */
	bool is_init;	  /* in kernel code that is discarded after boot or module load */

	Dwarf_Die *die;		       /* the function or inlined instance; NULL without DWARF */
	const struct ctype *prototype; /* from BTF, or NULL */
};

typedef VECTOR(struct code_place *) code_list;

enum code_instances {
	CODE_OUT_OF_LINE = 0x1,
	CODE_INLINED = 0x2,
	CODE_ANY = CODE_OUT_OF_LINE | CODE_INLINED,
};

struct error *code_pattern_parse(const char *text, struct code_pattern *pattern);

/*
 * The searches append what they find, each address once. Finding nothing is no error; lacking the
 * DWARF that the search needs is one, and its remedy names the package.
 *
 * This one gives first instructions. With lines, it gives the functions that hold them. The cold
 * part of a function is no entry, and is left out.
 */
struct error *code_find_functions(struct debuginfo *info, const struct code_pattern *pattern,
				  enum code_instances instances, code_list *found);

/* With `nearest`, a line that has no code stands for the closest one that has. */
struct error *code_find_statements(struct debuginfo *info, const struct code_pattern *pattern,
				   bool nearest, code_list *found);

/*
 * The place at an address, which must start a function or a statement. In code that has no line
 * table, and in guru mode, it may start any instruction.
 */
struct error *code_find_address(struct debuginfo *info, uint64_t address, code_list *found);
/* Any address, in the innermost function there. NULL if no DWARF describes it. */
struct code_place *code_place_at(struct debuginfo *info, uint64_t address);

struct error *code_find_labels(const struct code_place *function, const char *pattern,
			       code_list *found);

struct code_call {
	struct code_place *callee;
	/* Where the call returns to. NULL if the callee is inlined there or is a tail call. */
	struct code_place *return_place;
};

typedef VECTOR(struct code_call) call_list;

/* The direct calls that `function` makes of functions in the same object. */
struct error *code_find_callees(const struct code_place *function, const char *pattern,
				call_list *found);

/*
 * Where a .function or .call probe goes: past the prologue in unoptimised code, whose variables
 * are not in their places before that, and otherwise `function` itself. A return probe and its
 * entry site stay at `function`, where parameters are found by the calling convention.
 */
struct code_place *code_after_prologue(struct code_place *function);

/*
 * Where to look up a parameter of `place`. LLVM describes it only from after the ENDBR and
 * ftrace's call, though it is in the same register at the function's entry.
 */
const struct code_place *code_describing(const struct code_place *place, Dwarf_Die *parameter);

/* Where the *_arg functions find the arguments at `place`; see <spile/argument_layout.h>. */
unsigned int code_argument_layout(const struct code_place *place);

/* Whether the compiler may have dropped the function's result because no caller uses it. */
bool code_may_drop_result(const struct code_place *function);

enum go_convention {
	NOT_GO,
	GO_REGISTER_CONVENTION, /* ABIInternal */
	GO_STACK_CONVENTION,	/* ABI0, or one that is not known */
};

enum go_convention go_convention_at(struct debuginfo *info, uint64_t address);

/* A hint for a search that found nothing: near names or lines, or what to install. Or NULL. */
const char *code_suggest(struct debuginfo *info, const struct code_pattern *pattern);

/* "NAME@FILE:LINE", or "NAME" without DWARF: what pp() and -l show between the quotes. */
const char *code_place_text(const struct code_place *place);

#endif
