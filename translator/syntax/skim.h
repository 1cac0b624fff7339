/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the names that a library file may define, without preprocessing or parsing it. */
#ifndef SPILE_SYNTAX_SKIM_H
#define SPILE_SYNTAX_SKIM_H

#include "translator/syntax/library.h"

#define LIBRARY_NAME_KINDS (LIBRARY_ALIAS + 1)

struct defined_names {
	string_list of_kind[LIBRARY_NAME_KINDS];
};

/* Both arms of a conditional count. False if a macro or an argument could hide a name. */
bool skim_names(const struct source *source, struct defined_names *names);

struct defined_names script_names(const struct script *script);

#endif
