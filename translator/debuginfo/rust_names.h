/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One spelling for the names of Rust functions, whichever mangling or DWARF they came from. */
#ifndef SPILE_DEBUGINFO_RUST_NAMES_H
#define SPILE_DEBUGINFO_RUST_NAMES_H

#include <stdbool.h>

bool is_rust_symbol(const char *symbol);

/* "shop::Stack::push" for "<shop::Stack<u32>>::push" and for "shop::Stack<T>::push". */
const char *rust_plain_path(const char *name);

/* Whether the glob matches the function's name as it is, or both in their plain spelling. */
bool rust_name_matches(const char *pattern, const char *name);

#endif
