/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The course of a run: configure, start, disarm, finish, close. */
#ifndef SPILE_KERNEL_SESSION_H
#define SPILE_KERNEL_SESSION_H

#include "provider.h"

#include <spile/providers/session.h>

extern bool sp_events_count;

int sp_session_command(u32 type, const void *payload, size_t size);
/* staprun has gone, at whatever stage. Disarms and frees everything. */
void sp_session_close(void);

void sp_handler_failed(struct sp_context *c);
void sp_session_fail(void);

/* Whether this is one of staprun's processes, which must never wait for room in the ring. */
bool sp_current_carries_output(void);

bool sp_exit_is_requested(void);
bool sp_session_has_failed(void);
u64 sp_error_count(void);

/* Runs the probes of a phase in their order. */
void sp_run_session_probes(const struct sp_probe_group *group, enum sp_session_phase phase);

/* "name=value". Reports its own errors. */
bool sp_set_global(const char *setting, size_t size);

/* Entry points of the tapset. */
void sp_exit(struct sp_context *c);
void sp_abort(struct sp_context *c);
sp_long sp_target(struct sp_context *c);
sp_long sp_stp_pid(struct sp_context *c);

#endif
