/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a probe site as the initializer of its provider's point. */
#ifndef SPILE_EMIT_POINTS_H
#define SPILE_EMIT_POINTS_H

#include "translator/emit/text.h"
#include "translator/site.h"

/* Such as "timer". NULL for PROVIDER_NONE. */
const char *provider_name(enum provider provider);

/* Every member but `probe`. Those that are zero are left out. */
void emit_point_members(struct text *text, const struct site *site);

#endif
