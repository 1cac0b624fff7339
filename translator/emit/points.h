/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the probe points of one provider as an array of its kind of point. */
#ifndef SPILE_EMIT_POINTS_H
#define SPILE_EMIT_POINTS_H

#include "translator/emit/emitter.h"

/* Such as "timer". NULL for PROVIDER_NONE. */
const char *provider_name(enum provider provider);

/* Defines NAME_points. A long one goes to emitter->packing. */
void emit_points(struct emitter *emitter, const char *provider);

#endif
