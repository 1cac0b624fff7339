/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A throw-away virtual machine that runs one command. It sees this machine's files read-only, under
 * any sysroot's, and the current folder writable, has this process's environment, and has no
 * network.
 */
#ifndef SPILE_RUN_GUEST_H
#define SPILE_RUN_GUEST_H

#include "lib/util/process.h"
#include "translator/kernel/kernel.h"

struct guest_job {
	struct kernel *kernel;
	const char *init; /* from guest_helper() */
	string_list command;
	/* Folders, besides the temporary ones, that take writes which this machine never sees. */
	string_list scratch_folders;
	/* One CPU, whose clock advances a nanosecond per instruction: for measuring. */
	bool counts_instructions;
};

struct guest {
	struct process emulator;
	struct process root_daemon, work_daemon;
	int stream; /* the other end of the command's stdin and stdout */
};

struct error *guest_check_emulator(const struct architecture *architecture);

/* Returns while the guest is still booting; what is written to the stream meanwhile waits. */
struct error *guest_start(struct guest *guest, const struct guest_job *job);

/* Ends all its processes. If the guest had already died, the error quotes its console. */
struct error *guest_stop(struct guest *guest);

#endif
