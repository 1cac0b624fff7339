/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the recogniser of one interpreter provides, and what it may call. It runs in staprun's
 * sandboxed parser, on a file that any user may have made, and needs no debug file. Addresses are
 * those that the object was linked at.
 */
#ifndef SPILE_OBJECT_INTERPRETERS_RECOGNIZER_H
#define SPILE_OBJECT_INTERPRETERS_RECOGNIZER_H

#include "formats/interpreter_table.h"
#include "formats/unwind_table.h"
#include "lib/object/object.h"
#include "lib/object/unwind/fde_list.h"

struct recognition {
	struct object *object;
	enum sp_unwind_machine machine;
	struct sp_interpreter_table *table;
	void *layout; /* zero-filled, for the recogniser to fill in */
};

struct recognizer {
	/* Functions of which the interpreter's object defines at least one. Unused ones are NULL.
	 */
	const char *markers[4];
	size_t layout_size;
	/*
	 * Sets the release, and then either the layout and the loop, or a refusal. False if this is
	 * not the interpreter after all. A 32-bit object is refused afterwards in any case.
	 */
	bool (*recognize)(struct recognition *found);
};

#define DECLARE_RECOGNIZER(number, name, language, title)                                          \
	extern const struct recognizer name##_recognizer;
SP_INTERPRETERS(DECLARE_RECOGNIZER)

/* A symbol that the object defines, in .dynsym or .symtab. `symbol` may be NULL. */
bool find_symbol(const struct object *object, const char *name, GElf_Sym *symbol);

/* The same, for a layout. It is not for thread-local variables. */
bool find_variable(const struct object *object, const char *name,
		   struct sp_interpreter_symbol *variable);

/* An integer of up to 8 bytes at an offset in a variable, as the file has it; or 0. */
uint64_t initial_value(const struct object *object, const char *name, size_t offset, unsigned size);

/* Where .rodata first has this text, or NULL. *left is the number of bytes from there on. */
const char *find_text(const struct object *object, const char *text, size_t *left);

/* The range of the FDE that holds an address. It finds functions that have no symbol. */
bool find_function(const struct object *object, uint64_t address, uint64_t *start, uint64_t *end);

/* The same, for many addresses. The caller frees the list's items. NULL if there is no such FDE. */
fde_list list_functions(const struct object *object);
const struct fde *function_at(const fde_list *functions, uint64_t address);

/* Adds a function to the loop, with the parts that the compiler has split off from it. */
void add_loop(struct recognition *found, uint64_t address, uint64_t size);

void set_release(struct recognition *found, const char *format, ...) SP_PRINTF_LIKE(2, 3);

/* `reason` is a clause, such as UNKNOWN_VERSION. It returns true, as recognize() then should. */
bool refuse(struct recognition *found, const char *reason);

#define UNKNOWN_VERSION "that version is not supported"
#define UNKNOWN_LAYOUT "it was built with an unknown layout"

#endif
