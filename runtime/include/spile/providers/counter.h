/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The perf counters that @perf reads. Their points never fire. */
#ifndef SPILE_PROVIDERS_COUNTER_H
#define SPILE_PROVIDERS_COUNTER_H

#include <spile/providers/file.h>
#include <spile/script.h>

struct sp_counter_point {
	struct sp_probe probe;
	const char *name; /* points that share one differ only in `processes` */
	sp_u32 type;	  /* this and `config` are perf_event_open()'s */
	sp_u64 config;
	bool is_optional; /* the run goes on if the kernel refuses it */
	struct sp_process_choice processes;
};

extern const struct sp_provider sp_counter_provider;

#endif
