/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What threads.c and threads_calls.c share. */
#ifndef SPILE_TESTSUITE_BENCH_THREADS_H
#define SPILE_TESTSUITE_BENCH_THREADS_H

#include "runtime/kernel/provider.h"

/* Runs a handler in this CPU's context. */
void fire_on_this_cpu(const struct sp_probe *probe, const struct sp_event *event);

/* Whether the group has a return probe, of a function or a system call, that uses @entry. */
bool follows_calls(const struct sp_probe_group *group);
/* Enters a call and returns from it, so many times. */
void make_calls(const struct sp_probe_group *group, long count);

#endif
