/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The module's warnings, each printed once. */
#ifndef SPILE_LOADER_WARNINGS_H
#define SPILE_LOADER_WARNINGS_H

#include <stdbool.h>

/* False if the same text came before. */
bool warning_is_new(const char *text);

#endif
