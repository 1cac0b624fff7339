/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the arrays that a module sends, and writes one of them as a profile. */
#ifndef SPILE_LOADER_STACKS_PROFILE_H
#define SPILE_LOADER_STACKS_PROFILE_H

#include "formats/profile_protocol.h"

#include "lib/profile/files.h"
#include "loader/stacks/catalog.h"

struct profile_export;

/* `files` are those of a struct recording. */
struct profile_export *profile_export_open(struct catalog *catalog, struct profile_files *files);

/* False if it is not a valid profile record. With a null `export`, those are ignored. */
bool profile_export_record(struct profile_export *export, const struct sp_record *record);

/* Writes the files and frees it. Accepts NULL. */
struct error *profile_export_close(struct profile_export *export);

#endif
