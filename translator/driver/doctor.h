/* SPDX-License-Identifier: GPL-2.0-or-later */
/* stap --doctor: what running a script needs, and the command that supplies each missing thing. */
#ifndef SPILE_DRIVER_DOCTOR_H
#define SPILE_DRIVER_DOCTOR_H

#include "translator/session.h"

/* Returns 0 if a script can run where the other flags say: here, or with --vm in a guest. */
int doctor_examine(struct session *session);

#endif
