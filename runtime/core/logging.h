/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points of tapset/logging.stp. */
#ifndef SPILE_CORE_LOGGING_H
#define SPILE_CORE_LOGGING_H

#include "context.h"

void sp_warn(struct sp_context *c, sp_string message);
void sp_system(struct sp_context *c, sp_string command);
void sp_error(struct sp_context *c, sp_string message);

#endif
