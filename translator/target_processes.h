/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The targets that are running now, whose programs and libraries process probes refer to. */
#ifndef SPILE_TARGET_PROCESSES_H
#define SPILE_TARGET_PROCESSES_H

#include "translator/session.h"

typedef VECTOR(int) pid_list;

/* The -x processes; or else those that match the other flags, if the script is for this machine. */
const pid_list *target_processes(const struct session *session);
int first_target_process(const struct session *session); /* or 0 */

#endif
