/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run that gives a profile: its files, what their headings say, and when the next one is due. */
#ifndef SPILE_LOADER_MODULE_RECORDING_H
#define SPILE_LOADER_MODULE_RECORDING_H

#include "lib/profile/files.h"
#include "lib/profile/profile.h"
#include "loader/module/module_file.h"

struct recording {
	struct profile_files files; /* first, for recording_of() */
	const struct module_file *module;
	struct profile_run run;		       /* of the profile that the module sends next */
	uint64_t began_at, due_at, stopped_at; /* on the monotonic clock */
	bool is_awaited;		       /* the module has been asked for a profile */
	struct error *failure;		       /* of a write during the run */
};

static inline struct recording *recording_of(struct profile_files *files)
{
	return (struct recording *)files;
}

/* recording_close() follows, even after an error. It copies `command` and `host`. */
struct error *recording_open(struct recording *recording, const struct module_file *module,
			     const struct profile_settings *settings, const char *command,
			     const char *host);
void recording_close(struct recording *recording);

/* These accept NULL. First, the stages of a run. */
void recording_start(struct recording *recording);
void recording_stop(struct recording *recording);
/* The module has sent all earlier profiles, and the last one follows. */
void recording_finish(struct recording *recording);

/* Milliseconds until the next profile is due, or -1, as poll() takes them. */
int recording_timeout(const struct recording *recording);
/* Whether the module is to be asked for a profile now. If so, that ends the interval. */
bool recording_take_turn(struct recording *recording);

/* Adds the run to `profile`, and writes it. */
struct error *recording_write(struct recording *recording, struct profile *profile);

#endif
