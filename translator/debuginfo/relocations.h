/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words of a program or library that the dynamic linker fills in. */
#ifndef SPILE_DEBUGINFO_RELOCATIONS_H
#define SPILE_DEBUGINFO_RELOCATIONS_H

#include "translator/debuginfo/debuginfo.h"

struct relocation {
	uint64_t address;
	const char *symbol; /* or NULL */
	bool is_imported;   /* the object does not define the symbol itself */
	uint64_t value;	    /* what the object's own definition has, plus the addend */
	uint64_t size;	    /* of that definition */
};

typedef VECTOR(struct relocation) relocation_list;

relocation_list relocations_of_type(struct debuginfo *info, unsigned int type);

bool is_main_program(struct debuginfo *info);

#endif
