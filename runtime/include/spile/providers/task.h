/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on the beginning and end of processes and threads. */
#ifndef SPILE_PROVIDERS_TASK_H
#define SPILE_PROVIDERS_TASK_H

#include <spile/providers/file.h>
#include <spile/script.h>

struct sp_task_point {
	struct sp_probe probe;
	bool is_thread; /* it is about the threads other than a process's first */
	bool is_end;
	struct sp_process_choice processes;
};

extern const struct sp_provider sp_task_provider;

#endif
