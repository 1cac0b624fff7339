/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on perf events, which include watchpoints on the kernel's data. */
#ifndef SPILE_PROVIDERS_PERF_H
#define SPILE_PROVIDERS_PERF_H

#include <spile/providers/file.h>
#include <spile/script.h>

/* The symbol from which an address counts that moves with the kernel. */
#define SP_WATCH_ANCHOR "init_task"

struct sp_watch {
	sp_u64 address;
	sp_u32 length; /* 0 if the point is no watchpoint */
	bool is_relative;
	bool sees_reads;
};

struct sp_perf_point {
	struct sp_probe probe;
	sp_u32 type; /* this and `config` are perf_event_open()'s */
	sp_u64 config;
	sp_u64 period; /* in events, or in hertz if is_frequency */
	bool is_frequency;
	bool is_optional; /* the run goes on if the kernel refuses it */
	bool is_filtered; /* by `processes` */
	struct sp_process_choice processes;
	struct sp_watch watch;
};

extern const struct sp_provider sp_perf_provider;

#endif
