/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The entry point of tapset/output_file.stp. */
#ifndef SPILE_CORE_OUTPUT_FILE_H
#define SPILE_CORE_OUTPUT_FILE_H

#include "context.h"

void sp_switch_file(struct sp_context *c);

#endif
