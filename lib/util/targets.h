/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The processes that -x, --comm, --cgroup or --container choose, for stap and staprun alike. */
#ifndef SPILE_UTIL_TARGETS_H
#define SPILE_UTIL_TARGETS_H

#include "formats/protocol.h"

#include "lib/util/error.h"
#include "lib/util/vector.h"

struct targets {
	enum sp_target_kind kind;
	string_list values; /* as struct sp_target_choice has them; none if no flag was given */
};

/* Takes the value of one of the flags. */
struct error *targets_add(struct targets *targets, enum sp_target_kind kind, const char *text);

/* Such as "--comm". */
const char *target_flag(enum sp_target_kind kind);

/* The first -x process, or 0. */
int targets_first_pid(const struct targets *targets);

#endif
